format: 1
id: f0b6f5f0abf9eb5c
status: reviewed
must_pass: false
question: What are the office opening hours on Saturday?
history: []
context: ''
tags: []
query: What are the office opening hours on Saturday?
rewritten: false
answer: On Saturday the office is open from 9:00 to 12:00 [1].
citations:
- 1
expected:
  answer: On Saturday we open at 10:00 and close at 14:00.
  evidence: []
  decline: false
  outdated: []
published:
  question: What are the office opening hours on Saturday?
  scope: workspace
labelled_by: U00000002
diagnosis: not in the documents
flags:
- by: U00000001
  at: '2026-12-25T15:51:39.708878Z'
  reason: wrong
asker: U00000001
asked_at: '2026-12-25T15:51:39.580235Z'
conversation: C00000003
question_scope: workspace
shared: false
assigned_to: []
scopes:
- channel:C00000003
- company
- everyone
- workspace
needs:
- workspace
documents:
  790026ba4af585ba: 1
  be1e59315fee52ae: 1
passages:
- n: 1
  document: be1e59315fee52ae
  version: 1
  position: 0
  scope: workspace
  source: hours.md
  title: Office hours
  section: Office hours
  text: |-
    # Office hours

    On Saturday the office is open from 9:00 to 12:00.
- n: 2
  document: 790026ba4af585ba
  version: 1
  position: 0
  scope: workspace
  source: leave.md
  title: Leave policy
  section: Leave policy
  text: |-
    # Leave policy

    Employees get 25 days of paid annual leave each year.
settings:
  model: gpt-6-luna
  model_options: {}
  model_context_tokens: 4096
  model_timeout_seconds: 40.0
  decline_below: 0.5
  entailment_model: cross-encoder/nli-deberta-v3-xsmall
  multilingual: false
  embedder: null
  reranker: null
  model_device: cpu
  model_threads: null
  passages: 5
  tokens_per_passage: 440
  expansion: neighbours
  vector_weight: 1.0
  keyword_weight: 1.0
  leg_scores: true
  rerank: true
  rerank_candidates: 12
  rerank_margin: 0.5
  blend_history: true
  reuse_cited: true
  strip_chit_chat: false
  glossary: {}
  proximity: true
  exact_identifiers: true
  prefer_official: true
  remove_duplicates: true
  diversity: 0.0
  best_first_and_last: false
  multi_query: false
  hyde: false
  decompose: false
  chunking: structure
  chunk_tokens: 256
