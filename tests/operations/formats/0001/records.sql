BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE audit (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	at DOUBLE NOT NULL,
	actor TEXT NOT NULL,
	action TEXT NOT NULL,
	document_id TEXT NOT NULL,
	source TEXT NOT NULL,
	detail TEXT NOT NULL
);
INSERT INTO "audit" VALUES(1,1.79821389872629737848e+09,'terminal','added','790026ba4af585ba','leave.md','version 1, workspace');
INSERT INTO "audit" VALUES(2,1.79821389881341838837e+09,'terminal','added','be1e59315fee52ae','hours.md','version 1, workspace');
INSERT INTO "audit" VALUES(3,1.79821389900001335146e+09,'U00000001','added','cbb9ea15b7f9f1f8','locker.md','version 1, user:U00000001');
INSERT INTO "audit" VALUES(4,1.79821390013485169412e+09,'U00000002','added','289697a6283f6d81','verified-f0b6f5f0abf9eb5c','version 1, workspace');
INSERT INTO "audit" VALUES(5,1.79821390085452675823e+09,'terminal','added','1f78d9bc05fc02b7','parking.md','version 1, workspace');
INSERT INTO "audit" VALUES(6,1.79821390086901617051e+09,'terminal','removed','1f78d9bc05fc02b7','parking.md','');
CREATE TABLE contents (
	document_id TEXT NOT NULL,
	content JSON NOT NULL,
	PRIMARY KEY (document_id)
);
INSERT INTO "contents" VALUES('790026ba4af585ba','{"title": "Leave policy", "type": "markdown", "blocks": [{"text": "Leave policy", "kind": "heading", "section": ["Leave policy"], "page": null}, {"text": "Employees get 25 days of paid annual leave each year.", "kind": "prose", "section": ["Leave policy"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('be1e59315fee52ae','{"title": "Office hours", "type": "markdown", "blocks": [{"text": "Office hours", "kind": "heading", "section": ["Office hours"], "page": null}, {"text": "On Saturday the office is open from 9:00 to 12:00.", "kind": "prose", "section": ["Office hours"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('cbb9ea15b7f9f1f8','{"title": "Locker", "type": "markdown", "blocks": [{"text": "Locker", "kind": "heading", "section": ["Locker"], "page": null}, {"text": "My locker code is 4417.", "kind": "prose", "section": ["Locker"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('289697a6283f6d81','{"title": "What are the office opening hours on Saturday?", "type": "verified", "blocks": [{"text": "On Saturday we open at 10:00 and close at 14:00.", "kind": "prose", "section": [], "page": null}], "author": "Rita", "date": "2026-12-25", "tags": [], "warnings": []}');
CREATE TABLE counters (
	"key" TEXT NOT NULL,
	value BIGINT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "counters" VALUES('corpus',6);
INSERT INTO "counters" VALUES('tally:1798214400:addition:U00000001',1);
INSERT INTO "counters" VALUES('tally:1798214400:addition:workspace',1);
INSERT INTO "counters" VALUES('tally:1798214400:question:U00000001',3);
INSERT INTO "counters" VALUES('tally:1798214400:question:workspace',3);
INSERT INTO "counters" VALUES('tally:1798243200:tokens:U00000001',506);
INSERT INTO "counters" VALUES('tally:1798243200:tokens:workspace',506);
CREATE TABLE documents (
	id TEXT NOT NULL,
	owner TEXT NOT NULL,
	scope TEXT NOT NULL,
	source TEXT NOT NULL,
	version INTEGER NOT NULL,
	last_version INTEGER NOT NULL,
	title TEXT NOT NULL,
	type TEXT NOT NULL,
	updated_at DOUBLE NOT NULL,
	chunks INTEGER NOT NULL,
	url TEXT,
	author TEXT,
	date TEXT,
	tags JSON NOT NULL,
	official BOOLEAN NOT NULL,
	expires TEXT,
	origin_id TEXT,
	validator TEXT,
	digest TEXT,
	PRIMARY KEY (id),
	CONSTRAINT documents_key UNIQUE (owner, scope, source)
);
INSERT INTO "documents" VALUES('790026ba4af585ba','terminal','workspace','leave.md',1,1,'Leave policy','markdown',1.79821389865024709696e+09,1,NULL,NULL,NULL,'[]',0,NULL,NULL,'{"digest": "0df2b6a16c25cdfc5509c4116a8b5b2fc8e957145b7d24442a957b7ba7ce58e1", "read_with": "e1f8e113", "documents": 1}','2b5de5b97a870a7dfe2ef964c2fe9a5c014dddd175b7fd947641b19d2fb60408');
INSERT INTO "documents" VALUES('be1e59315fee52ae','terminal','workspace','hours.md',1,1,'Office hours','markdown',1.79821389875607705113e+09,1,NULL,NULL,NULL,'[]',0,NULL,NULL,'{"digest": "3bd3d3a3e21dcd1ed02f09336a534b000d8d260bf273b410088e0f7e29c22749", "read_with": "e1f8e113", "documents": 1}','fc034baf0ddeef93eba0e7783449e9de753970b631148e7fb073473d216b0439');
INSERT INTO "documents" VALUES('cbb9ea15b7f9f1f8','U00000001','user:U00000001','locker.md',1,1,'Locker','markdown',1.79821389893483710286e+09,1,'https://team.slack.example/files/F00000004',NULL,NULL,'[]',0,NULL,'c72ec877a90ca0be','{"digest": "a8df5585fd10ad2fdb5cef526f14843a00c5bb8b33604481f74e25f2d4aac943", "read_with": "e1f8e113", "documents": 1}','3bcdfeab123603378736220ecb0ecb75fd49aca7803927eb55ad867ef67d74e1');
INSERT INTO "documents" VALUES('289697a6283f6d81','U00000002','workspace','verified-f0b6f5f0abf9eb5c',1,1,'What are the office opening hours on Saturday?','verified',1.79821390008995294568e+09,1,NULL,'Rita','2026-12-25','[]',0,NULL,NULL,NULL,'d9e64c75a1d842aa77c1393ff595ab2a8d6f5a43cf48f77c59a72c7e2aa3c64e');
CREATE TABLE erasures (
	document_id TEXT NOT NULL,
	removed_at DOUBLE NOT NULL,
	PRIMARY KEY (document_id)
);
INSERT INTO "erasures" VALUES('1f78d9bc05fc02b7',1.79821390086831974985e+09);
CREATE TABLE jobs (
	id TEXT NOT NULL,
	"key" TEXT NOT NULL,
	kind TEXT NOT NULL,
	sender TEXT NOT NULL,
	request JSON NOT NULL,
	progress JSON NOT NULL,
	state TEXT NOT NULL,
	deaths INTEGER NOT NULL,
	holder TEXT,
	free_at DOUBLE NOT NULL,
	accepted_at DOUBLE NOT NULL,
	PRIMARY KEY (id),
	CONSTRAINT jobs_key UNIQUE ("key")
);
INSERT INTO "jobs" VALUES('694108e1c54300ef','chore:sync:83250','chore','footnote','{}','{}','done',0,NULL,1.79821391302710747723e+09,1.79821389800921702388e+09);
INSERT INTO "jobs" VALUES('dc0852cae45fff37','chore:purge:20812','chore','footnote','{}','{}','done',0,NULL,1.79821391303308296197e+09,1.79821389802643752092e+09);
INSERT INTO "jobs" VALUES('811e42dc15ecfc9e','chore:mend:499503','chore','footnote','{}','{}','done',0,NULL,1.79821391304826593395e+09,1.79821389803170108797e+09);
INSERT INTO "jobs" VALUES('3558a18d08c4c0de','chore:expire:499503','chore','footnote','{}','{}','done',0,NULL,1.79821391307362699507e+09,1.79821389804788470262e+09);
INSERT INTO "jobs" VALUES('4dc7c352dd600a61','chore:departures:2997023','chore','footnote','{}','{}','done',0,NULL,1.79821391312687349321e+09,1.79821389807296323779e+09);
INSERT INTO "jobs" VALUES('3a33f1e66776a18d','chore:watch:29970231','chore','footnote','{}','{}','done',0,NULL,1.7982139131873040199e+09,1.79821389808857917788e+09);
INSERT INTO "jobs" VALUES('f70fb21827bd3337','chore:directory:2997023','chore','footnote','{}','{}','done',0,NULL,1.79821391319230890269e+09,1.79821389809730792044e+09);
INSERT INTO "jobs" VALUES('31c41ca8d7235e87','chore:conversions:29970231','chore','footnote','{}','{}','done',0,NULL,1798213913.19753,1.79821389810646510122e+09);
INSERT INTO "jobs" VALUES('a3679c510a40250d','chore:old jobs:499503','chore','footnote','{}','{}','done',0,NULL,1.79821391320513725283e+09,1.79821389812796187399e+09);
INSERT INTO "jobs" VALUES('20e576f4c07ba192','chore:old tallies:499503','chore','footnote','{}','{}','done',0,NULL,1.79821391324418926238e+09,1.7982138981373176575e+09);
INSERT INTO "jobs" VALUES('759ecf26b7325cd5','chore:recheck:5994046','chore','footnote','{}','{}','done',0,NULL,1.79821391324983835221e+09,1.79821389814183712008e+09);
INSERT INTO "jobs" VALUES('0ca455a3db224556','chore:review:89910694','chore','footnote','{}','{}','done',0,NULL,1.79821391325248432159e+09,1.79821389815818786618e+09);
INSERT INTO "jobs" VALUES('0a9e494cff7aeebf','chore:gaps:5994046','chore','footnote','{}','{}','done',0,NULL,1.79821391330699324609e+09,1.79821389817675781255e+09);
INSERT INTO "jobs" VALUES('83521e03f5254101','addition:D00000005:1798213898.821069','addition','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798213898.891186"], "documents": ["cbb9ea15b7f9f1f8"]}','done',0,NULL,1.79821391385254430767e+09,1.7982138988371663094e+09);
INSERT INTO "jobs" VALUES('025068292a7101b6','question:D00000005:1798213899.048977','question','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798213899.094400"], "answered": true}','done',0,NULL,1.7982139140641701222e+09,1.79821389906042361254e+09);
INSERT INTO "jobs" VALUES('f0b6f5f0abf9eb5c','question:C00000003:1798213899.328432','question','U00000001','{}','{"admitted": true, "reply": ["C00000003", "1798213899.350522"], "answered": true}','done',0,NULL,1.79821391433269381528e+09,1.79821389933066225056e+09);
INSERT INTO "jobs" VALUES('320fe6777da8aa8c','flag news:trigger00000026','flag news','U00000001','{}','{}','done',0,NULL,1.79821391472286128999e+09,1.79821389971837210654e+09);
INSERT INTO "jobs" VALUES('3ef3722915d56dcb','flag news:V00000028','flag news','U00000001','{}','{}','done',0,NULL,1.79821391480188894269e+09,1.79821389979890155792e+09);
INSERT INTO "jobs" VALUES('d317f5a7554a4d5b','command:trigger00000034','command','U00000002','{}','{}','done',0,NULL,1798213914.86691,1.79821389986377978319e+09);
INSERT INTO "jobs" VALUES('57915ad6f04a3c25','review step:6a90649a883fc490','review step','U00000002','{}','{}','done',0,NULL,1.79821391491166138656e+09,1.7982138999068717957e+09);
INSERT INTO "jobs" VALUES('6725d72905b1b995','review step:trigger00000067','review step','U00000002','{}','{}','done',0,NULL,1.79821391498116326334e+09,1.79821389997679567337e+09);
INSERT INTO "jobs" VALUES('2b7639bfaa8b3621','review step:e2ebde722d036bda','review step','U00000002','{}','{"done": true}','done',0,NULL,1.79821391503969073297e+09,1.79821390003576469423e+09);
INSERT INTO "jobs" VALUES('3d0f568b2031661a','flag news:2b7639bfaa8b3621','flag news','U00000002','{}','{}','done',0,NULL,1.79821391516651272772e+09,1.79821390016317510609e+09);
INSERT INTO "jobs" VALUES('d8ebbf4236f6d843','home:2b7639bfaa8b3621','home','U00000002','{}','{}','done',0,NULL,1.79821391516995501523e+09,1.79821390016564822199e+09);
INSERT INTO "jobs" VALUES('e230ddb08b32580e','notice:f0b6f5f0abf9eb5c:reviewed:015e83dc9b0d55e8:U00000001','notice','U00000001','{}','{"dm": ["D00000005", "1798213900.302128"]}','done',0,NULL,1.79821391525164508821e+09,1.79821390024407911298e+09);
INSERT INTO "jobs" VALUES('33cebd4a8d14db31','amend:3d0f568b2031661a','amend','U00000002','{}','{}','done',0,NULL,1.79821391525577735899e+09,1.79821390024994874007e+09);
INSERT INTO "jobs" VALUES('dec94f3a4d4311ca','replay:3d0f568b2031661a','replay','U00000002','{}','{}','done',0,NULL,1.79821391527068114284e+09,1.79821390025504136084e+09);
INSERT INTO "jobs" VALUES('ff9ac5b0fef64e32','question:D00000005:1798213900.411706','question','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798213900.432550"], "answered": true}','done',0,NULL,1.79821391541699171067e+09,1.79821390041400861739e+09);
INSERT INTO "jobs" VALUES('d4ab5baca0f091d7','flag news:trigger00000137','flag news','U00000001','{}','{}','done',0,NULL,1.79821391567280054095e+09,1.79821390066930437089e+09);
INSERT INTO "jobs" VALUES('ba634142492d6e72','flag news:V00000139','flag news','U00000001','{}','{}','done',0,NULL,1.79821391578623723979e+09,1.79821390078234529495e+09);
INSERT INTO "jobs" VALUES('15e2d8fe71d87f57','notice:open','notice','U00000001','{"recipient": "U00000001", "text": "This is yet to be sent.", "scopes": [], "veiled": ""}','{}','open',0,NULL,1.79821390088035511969e+09,1.79821390088035511969e+09);
CREATE TABLE origins (
	id TEXT NOT NULL,
	owner TEXT NOT NULL,
	scope TEXT NOT NULL,
	kind TEXT NOT NULL,
	location TEXT NOT NULL,
	page_limit INTEGER,
	labels JSON NOT NULL,
	excluded JSON NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "origins" VALUES('c72ec877a90ca0be','U00000001','user:U00000001','slack_file','F00000004',NULL,'{"tags": null, "expires": null, "official": null}','[]');
CREATE TABLE people (
	id TEXT NOT NULL,
	standing TEXT NOT NULL,
	admin BOOLEAN NOT NULL,
	name TEXT NOT NULL,
	seen_at DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "people" VALUES('U0FOOTNOTE','bot',0,'Footnote',1.7982138979971652031e+09);
INSERT INTO "people" VALUES('U00000001','member',0,'Ann',1.7982138979971652031e+09);
INSERT INTO "people" VALUES('U00000002','member',1,'Rita',1.7982138979971652031e+09);
CREATE TABLE state (
	"key" TEXT NOT NULL,
	value JSON NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "state" VALUES('installation','"6ffed4a18ccb7900"');
INSERT INTO "state" VALUES('signed in to Slack','true');
INSERT INTO "state" VALUES('index','{"table": "chunks_423dc284f464620b", "embedder": "sentence-transformers/all-MiniLM-L6-v2", "dimensions": 384, "chunking": "structure/256/v1", "uri": null, "damaged": false}');
INSERT INTO "state" VALUES('directory listed at',1.7982138979971652031e+09);
INSERT INTO "state" VALUES('updates purged',0);
INSERT INTO "state" VALUES('rechecked up to','""');
INSERT INTO "state" VALUES('gaps rechecked for',0);
INSERT INTO "state" VALUES('channel settings:C00000003','{"experts": ["U00000002"], "expert_groups": [], "reviewers": [], "follow_ups": false, "unprompted": false, "tags": [], "off": false}');
INSERT INTO "state" VALUES('channel visited:C00000003','"f0b6f5f0abf9eb5c"');
INSERT INTO "state" VALUES('verified:289697a6283f6d81','{"subject": "f0b6f5f0abf9eb5c", "version": 1, "bases": [{"document_id": "be1e59315fee52ae", "version": 1, "digest": "f3931d8e1673fff1", "supports": false}], "needs": ["workspace"], "first_asked": "511d08482fcccbe9"}');
INSERT INTO "state" VALUES('applied:f0b6f5f0abf9eb5c','{"labels": "e56015a4f40f0783", "answer": "015e83dc9b0d55e8"}');
INSERT INTO "state" VALUES('last replay','{"at": null, "conditions": "", "results": {"f0b6f5f0abf9eb5c": {"passed": true, "verified": true, "why": "A verified answer resolved it.", "labels": "e56015a4f40f0783", "regressed_in": null}}}');
CREATE TABLE trace_documents (
	trace_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	cited BOOLEAN NOT NULL,
	PRIMARY KEY (trace_id, document_id)
);
INSERT INTO "trace_documents" VALUES('f0b6f5f0abf9eb5c-fix','289697a6283f6d81',1);
INSERT INTO "trace_documents" VALUES('f0b6f5f0abf9eb5c','790026ba4af585ba',0);
INSERT INTO "trace_documents" VALUES('f0b6f5f0abf9eb5c','be1e59315fee52ae',1);
INSERT INTO "trace_documents" VALUES('ff9ac5b0fef64e32','790026ba4af585ba',0);
INSERT INTO "trace_documents" VALUES('ff9ac5b0fef64e32','be1e59315fee52ae',0);
INSERT INTO "trace_documents" VALUES('ff9ac5b0fef64e32','cbb9ea15b7f9f1f8',1);
CREATE TABLE traces (
	id TEXT NOT NULL,
	created_at DOUBLE NOT NULL,
	asker TEXT NOT NULL,
	private BOOLEAN NOT NULL,
	declined BOOLEAN NOT NULL,
	conversation TEXT NOT NULL,
	thread TEXT,
	posted_in TEXT,
	posted_as TEXT,
	scopes TEXT NOT NULL,
	expired BOOLEAN NOT NULL,
	trace JSON NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "traces" VALUES('025068292a7101b6',1794757899.25081,'U00000001',1,1,'D00000005','1798213899.048977','D00000005','1798213899.094400','user:U00000001 workspace',1,'{"answer": {"id": "025068292a7101b6", "question": {"text": "(this question has expired)", "history": [], "provenance": {"scopes": ["user:U00000001", "workspace"], "versions": [{"document_id": "790026ba4af585ba", "version": 1}, {"document_id": "cbb9ea15b7f9f1f8", "version": 1}, {"document_id": "be1e59315fee52ae", "version": 1}]}, "context": "", "tags": []}, "query": {"text": "", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["company", "everyone", "user:U00000001", "workspace"]}, "passages": [], "draft": {"text": "", "manner": "declined", "citations": [], "notices": [], "supports": [], "checks": [], "model_failed": false, "confidence": null}, "rankings": [], "settings": {}, "timings_ms": {}, "tokens": 0, "cache_key": null}, "asker": "U00000001", "place": {"conversation": "D00000005", "scope": "user:U00000001", "thread": "1798213899.048977", "message": "1798213899.048977"}, "created_at": "2026-11-15T15:51:39.250810Z", "private": true, "posted_in": "D00000005", "posted_as": "1798213899.094400"}');
INSERT INTO "traces" VALUES('f0b6f5f0abf9eb5c',1.79821389958023500439e+09,'U00000001',0,0,'C00000003','1798213899.328432',NULL,NULL,'workspace',0,'{"answer": {"id": "f0b6f5f0abf9eb5c", "question": {"text": "What are the office opening hours on Saturday?", "history": [], "provenance": {"scopes": [], "versions": []}, "context": "", "tags": []}, "query": {"text": "What are the office opening hours on Saturday?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["company", "everyone", "channel:C00000003", "workspace"]}, "passages": [{"document": {"id": "be1e59315fee52ae", "version": 1, "owner": "terminal", "scope": "workspace", "source": "hours.md", "title": "Office hours", "type": "markdown", "updated_at": "2026-12-25T15:51:38.756077Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00.", "section": ["Office hours"], "page": null, "parent": 0}, "score": 41.0706148147583, "relevance": 9.8206148147583}, {"document": {"id": "790026ba4af585ba", "version": 1, "owner": "terminal", "scope": "workspace", "source": "leave.md", "title": "Leave policy", "type": "markdown", "updated_at": "2026-12-25T15:51:38.650247Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Leave policy\n\nEmployees get 25 days of paid annual leave each year.", "section": ["Leave policy"], "page": null, "parent": 0}, "score": 12.431761989582728, "relevance": null}], "draft": {"text": "On Saturday the office is open from 9:00 to 12:00 [1].", "manner": "written", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": ["On Saturday the office is open from 9:00 to 12:00."]}], "checks": [{"sentence": "On Saturday the office is open from 9:00 to 12:00.", "verdict": "supported", "score": 0.9472395708773181, "claimed": [1], "supports": [{"n": 1, "sentences": ["On Saturday the office is open from 9:00 to 12:00."]}]}], "model_failed": false, "confidence": 0.9997276671720268}, "rankings": [{"stage": "vector", "keys": [{"document_id": "be1e59315fee52ae", "version": 1, "position": 0}, {"document_id": "790026ba4af585ba", "version": 1, "position": 0}]}, {"stage": "keyword", "keys": [{"document_id": "be1e59315fee52ae", "version": 1, "position": 0}]}, {"stage": "fused", "keys": [{"document_id": "be1e59315fee52ae", "version": 1, "position": 0}, {"document_id": "790026ba4af585ba", "version": 1, "position": 0}]}, {"stage": "reranked", "keys": [{"document_id": "be1e59315fee52ae", "version": 1, "position": 0}, {"document_id": "790026ba4af585ba", "version": 1, "position": 0}]}], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "leg_scores": true, "rerank": true, "rerank_candidates": 12, "rerank_margin": 0.5, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "proximity": true, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"rewrite": 0.0, "verified": 2.0, "legs": 25.6, "access": 4.8, "sift": 0.7, "rerank": 11.4, "expand": 7.4, "quote": 30.4, "write": 128.5, "check": 1.3, "total": 216.4}, "tokens": 248, "cache_key": "834e985f89d52f85a4162de80a9bf6e9fe04589c3c07673384f53bf10e70c292"}, "asker": "U00000001", "place": {"conversation": "C00000003", "scope": "workspace", "thread": "1798213899.328432", "message": "1798213899.328432"}, "created_at": "2026-12-25T15:51:39.580235Z", "private": false, "posted_in": null, "posted_as": null}');
INSERT INTO "traces" VALUES('f0b6f5f0abf9eb5c-fix',1.79821390037136602402e+09,'U00000001',0,0,'C00000003','1798213899.328432','C00000003','1798213899.350522','workspace',0,'{"answer": {"id": "f0b6f5f0abf9eb5c-fix", "question": {"text": "What are the office opening hours on Saturday?", "history": [], "provenance": {"scopes": ["workspace"], "versions": [{"document_id": "289697a6283f6d81", "version": 1}]}, "context": "", "tags": []}, "query": {"text": "What are the office opening hours on Saturday?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "workspace", "channel:C00000003", "company"]}, "passages": [{"document": {"id": "289697a6283f6d81", "version": 1, "owner": "U00000002", "scope": "workspace", "source": "verified-f0b6f5f0abf9eb5c", "title": "What are the office opening hours on Saturday?", "type": "verified", "updated_at": "2026-12-25T15:51:40.089953Z", "chunks": 1, "url": null, "author": "Rita", "date": "2026-12-25", "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "On Saturday we open at 10:00 and close at 14:00.", "section": [], "page": null, "parent": 0}, "score": 0.0, "relevance": null}], "draft": {"text": "On Saturday we open at 10:00 and close at 14:00. [1]", "manner": "quoted", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": []}], "checks": [], "model_failed": false, "confidence": 1.0}, "rankings": [], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "leg_scores": true, "rerank": true, "rerank_candidates": 12, "rerank_margin": 0.5, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "proximity": true, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"total": 1.2}, "tokens": 0, "cache_key": null}, "asker": "U00000001", "place": {"conversation": "C00000003", "scope": "workspace", "thread": "1798213899.328432", "message": "1798213899.328432"}, "created_at": "2026-12-25T15:51:40.371366Z", "private": false, "posted_in": "C00000003", "posted_as": "1798213899.350522"}');
INSERT INTO "traces" VALUES('ff9ac5b0fef64e32',1.79821390060951590535e+09,'U00000001',1,0,'D00000005','1798213900.411706','D00000005','1798213900.432550','user:U00000001 workspace',0,'{"answer": {"id": "ff9ac5b0fef64e32", "question": {"text": "What is my locker code?", "history": [], "provenance": {"scopes": [], "versions": []}, "context": "", "tags": []}, "query": {"text": "What is my locker code?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "user:U00000001", "workspace", "company"]}, "passages": [{"document": {"id": "cbb9ea15b7f9f1f8", "version": 1, "owner": "U00000001", "scope": "user:U00000001", "source": "locker.md", "title": "Locker", "type": "markdown", "updated_at": "2026-12-25T15:51:38.934837Z", "chunks": 1, "url": "https://team.slack.example/files/F00000004", "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Locker\n\nMy locker code is 4417.", "section": ["Locker"], "page": null, "parent": 0}, "score": 45.4800705909729, "relevance": 7.9800705909729}, {"document": {"id": "be1e59315fee52ae", "version": 1, "owner": "terminal", "scope": "workspace", "source": "hours.md", "title": "Office hours", "type": "markdown", "updated_at": "2026-12-25T15:51:38.756077Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00.", "section": ["Office hours"], "page": null, "parent": 0}, "score": 10.394959393938272, "relevance": null}, {"document": {"id": "790026ba4af585ba", "version": 1, "owner": "terminal", "scope": "workspace", "source": "leave.md", "title": "Leave policy", "type": "markdown", "updated_at": "2026-12-25T15:51:38.650247Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Leave policy\n\nEmployees get 25 days of paid annual leave each year.", "section": ["Leave policy"], "page": null, "parent": 0}, "score": 9.502940024645016, "relevance": null}], "draft": {"text": "Your locker code is 4417 [1] _(unconfirmed)_.", "manner": "written", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": ["My locker code is 4417."]}], "checks": [{"sentence": "Your locker code is 4417.", "verdict": "unconfirmed", "score": 0.8376924230910041, "claimed": [1], "supports": [{"n": 1, "sentences": ["My locker code is 4417."]}]}], "model_failed": false, "confidence": 0.9994721467514965}, "rankings": [{"stage": "vector", "keys": [{"document_id": "cbb9ea15b7f9f1f8", "version": 1, "position": 0}, {"document_id": "be1e59315fee52ae", "version": 1, "position": 0}, {"document_id": "790026ba4af585ba", "version": 1, "position": 0}]}, {"stage": "keyword", "keys": [{"document_id": "cbb9ea15b7f9f1f8", "version": 1, "position": 0}]}, {"stage": "fused", "keys": [{"document_id": "cbb9ea15b7f9f1f8", "version": 1, "position": 0}, {"document_id": "be1e59315fee52ae", "version": 1, "position": 0}, {"document_id": "790026ba4af585ba", "version": 1, "position": 0}]}, {"stage": "reranked", "keys": [{"document_id": "cbb9ea15b7f9f1f8", "version": 1, "position": 0}, {"document_id": "be1e59315fee52ae", "version": 1, "position": 0}, {"document_id": "790026ba4af585ba", "version": 1, "position": 0}]}], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "leg_scores": true, "rerank": true, "rerank_candidates": 12, "rerank_margin": 0.5, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "proximity": true, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"rewrite": 0.0, "verified": 7.2, "legs": 18.9, "access": 3.8, "sift": 1.3, "rerank": 9.7, "expand": 11.0, "quote": 30.0, "write": 65.2, "check": 4.2, "total": 156.6}, "tokens": 258, "cache_key": "7570ebc9ee0944f4b30902a779bd8741f7788272a0d3f8e397bce65329ead2aa"}, "asker": "U00000001", "place": {"conversation": "D00000005", "scope": "user:U00000001", "thread": "1798213900.411706", "message": "1798213900.411706"}, "created_at": "2026-12-25T15:51:40.609516Z", "private": true, "posted_in": "D00000005", "posted_as": "1798213900.432550"}');
CREATE INDEX documents_by_origin ON documents (origin_id);
CREATE INDEX documents_by_scope ON documents (scope);
CREATE INDEX jobs_by_state ON jobs (state, free_at);
CREATE INDEX origins_by_location ON origins (kind, location);
CREATE INDEX traces_by_document ON trace_documents (document_id);
CREATE INDEX traces_by_age ON traces (created_at);
CREATE INDEX traces_by_expiry ON traces (expired, created_at);
CREATE INDEX traces_by_message ON traces (posted_in, posted_as);
CREATE INDEX traces_by_thread ON traces (conversation, thread);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('audit',6);
COMMIT;
