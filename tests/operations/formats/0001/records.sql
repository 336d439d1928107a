BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE audit (
	id INTEGER NOT NULL,
	at DOUBLE NOT NULL,
	actor TEXT NOT NULL,
	action TEXT NOT NULL,
	document_id TEXT NOT NULL,
	source TEXT NOT NULL,
	detail TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "audit" VALUES(1,1.7981899682270505429e+09,'terminal','added','922407fae5ddcb10','leave.md','version 1, workspace');
INSERT INTO "audit" VALUES(2,1.79818996854310083387e+09,'terminal','added','1610bcdc147aa38a','hours.md','version 1, workspace');
INSERT INTO "audit" VALUES(3,1.79818996923917794224e+09,'U00000001','added','fc627bfb6ad77504','locker.md','version 1, user:U00000001');
INSERT INTO "audit" VALUES(4,1.79818997928945231443e+09,'U00000002','added','a3515cd634ed52a7','verified-9c71eda6621522c8','version 1, workspace');
INSERT INTO "audit" VALUES(5,1.79818998247842073436e+09,'terminal','added','f5a60ce747bb4a82','parking.md','version 1, workspace');
INSERT INTO "audit" VALUES(6,1798189982.53809,'terminal','removed','f5a60ce747bb4a82','parking.md','');
CREATE TABLE contents (
	document_id TEXT NOT NULL,
	content JSON NOT NULL,
	PRIMARY KEY (document_id)
);
INSERT INTO "contents" VALUES('922407fae5ddcb10','{"title": "Leave policy", "type": "markdown", "blocks": [{"text": "Leave policy", "kind": "heading", "section": ["Leave policy"], "page": null}, {"text": "Employees get 25 days of paid annual leave each year.", "kind": "prose", "section": ["Leave policy"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('1610bcdc147aa38a','{"title": "Office hours", "type": "markdown", "blocks": [{"text": "Office hours", "kind": "heading", "section": ["Office hours"], "page": null}, {"text": "On Saturday the office is open from 9:00 to 12:00.", "kind": "prose", "section": ["Office hours"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('fc627bfb6ad77504','{"title": "Locker", "type": "markdown", "blocks": [{"text": "Locker", "kind": "heading", "section": ["Locker"], "page": null}, {"text": "My locker code is 4417.", "kind": "prose", "section": ["Locker"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('a3515cd634ed52a7','{"title": "What are the office opening hours on Saturday?", "type": "verified", "blocks": [{"text": "On Saturday we open at 10:00 and close at 14:00.", "kind": "prose", "section": [], "page": null}], "author": "Rita", "date": "2026-12-25", "tags": [], "warnings": []}');
CREATE TABLE counters (
	"key" TEXT NOT NULL,
	value BIGINT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "counters" VALUES('corpus',6);
INSERT INTO "counters" VALUES('tally:1798192800:addition:U00000001',1);
INSERT INTO "counters" VALUES('tally:1798192800:addition:workspace',1);
INSERT INTO "counters" VALUES('tally:1798192800:question:U00000001',3);
INSERT INTO "counters" VALUES('tally:1798192800:question:workspace',3);
INSERT INTO "counters" VALUES('tally:1798243200:tokens:U00000001',489);
INSERT INTO "counters" VALUES('tally:1798243200:tokens:workspace',489);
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
INSERT INTO "documents" VALUES('922407fae5ddcb10','terminal','workspace','leave.md',1,1,'Leave policy','markdown',1.79818996781683802604e+09,1,NULL,NULL,NULL,'[]',0,NULL,NULL,'{"digest": "0df2b6a16c25cdfc5509c4116a8b5b2fc8e957145b7d24442a957b7ba7ce58e1", "read_with": "e1f8e113", "documents": 1}','2b5de5b97a870a7dfe2ef964c2fe9a5c014dddd175b7fd947641b19d2fb60408');
INSERT INTO "documents" VALUES('1610bcdc147aa38a','terminal','workspace','hours.md',1,1,'Office hours','markdown',1798189968.32706,1,NULL,NULL,NULL,'[]',0,NULL,NULL,'{"digest": "3bd3d3a3e21dcd1ed02f09336a534b000d8d260bf273b410088e0f7e29c22749", "read_with": "e1f8e113", "documents": 1}','fc034baf0ddeef93eba0e7783449e9de753970b631148e7fb073473d216b0439');
INSERT INTO "documents" VALUES('fc627bfb6ad77504','U00000001','user:U00000001','locker.md',1,1,'Locker','markdown',1.79818996898274898526e+09,1,'https://team.slack.example/files/F00000004',NULL,NULL,'[]',0,NULL,'a2883ff5cd7e2cb7','{"digest": "a8df5585fd10ad2fdb5cef526f14843a00c5bb8b33604481f74e25f2d4aac943", "read_with": "e1f8e113", "documents": 1}','3bcdfeab123603378736220ecb0ecb75fd49aca7803927eb55ad867ef67d74e1');
INSERT INTO "documents" VALUES('a3515cd634ed52a7','U00000002','workspace','verified-9c71eda6621522c8',1,1,'What are the office opening hours on Saturday?','verified',1.79818997904874491693e+09,1,NULL,'Rita','2026-12-25','[]',0,NULL,NULL,NULL,'d9e64c75a1d842aa77c1393ff595ab2a8d6f5a43cf48f77c59a72c7e2aa3c64e');
CREATE TABLE erasures (
	document_id TEXT NOT NULL,
	removed_at DOUBLE NOT NULL,
	PRIMARY KEY (document_id)
);
INSERT INTO "erasures" VALUES('f5a60ce747bb4a82',1.79818998252969026565e+09);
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
INSERT INTO "jobs" VALUES('a5f7945bfae89259','chore:sync:83249','chore','footnote','{}','{}','done',0,NULL,1.79818998039065194131e+09,1.79818996527907371514e+09);
INSERT INTO "jobs" VALUES('76041bc1d520e404','chore:purge:20812','chore','footnote','{}','{}','done',0,NULL,1.79818998046172451969e+09,1.79818996538555240629e+09);
INSERT INTO "jobs" VALUES('6b57199e0b3fde3b','chore:mend:499497','chore','footnote','{}','{}','done',0,NULL,1.79818998057883810992e+09,1.79818996546110248567e+09);
INSERT INTO "jobs" VALUES('ae93155912d9f04b','chore:expire:499497','chore','footnote','{}','{}','done',0,NULL,1.7981899806876955032e+09,1.79818996557823252684e+09);
INSERT INTO "jobs" VALUES('85239aafc4b0e371','chore:departures:2996983','chore','footnote','{}','{}','done',0,NULL,1.79818998083354187004e+09,1.79818996568727254865e+09);
INSERT INTO "jobs" VALUES('1a7ed20ce67fd806','chore:watch:29969832','chore','footnote','{}','{}','done',0,NULL,1.79818998122726774217e+09,1.79818996583308959012e+09);
INSERT INTO "jobs" VALUES('08ab301b2fd39e4f','chore:directory:2996983','chore','footnote','{}','{}','done',0,NULL,1798189981.28263,1.7981899659629204273e+09);
INSERT INTO "jobs" VALUES('5b6ce8cbf10669b7','chore:conversions:29969832','chore','footnote','{}','{}','done',0,NULL,1.79818998132345724103e+09,1.79818996619592571259e+09);
INSERT INTO "jobs" VALUES('78180898759190bc','chore:old jobs:499497','chore','footnote','{}','{}','done',0,NULL,1.79818998145811247829e+09,1.79818996631752705574e+09);
INSERT INTO "jobs" VALUES('1b26cc6261aee156','chore:old tallies:499497','chore','footnote','{}','{}','done',0,NULL,1.7981899815701155663e+09,1.7981899664574131966e+09);
INSERT INTO "jobs" VALUES('3a3c7acb38bb5b91','chore:recheck:5993966','chore','footnote','{}','{}','done',0,NULL,1.7981899816358327866e+09,1.79818996656938171387e+09);
INSERT INTO "jobs" VALUES('63576fe69ecc6e67','chore:review:89909498','chore','footnote','{}','{}','done',0,NULL,1.79818998170463728906e+09,1.79818996663523435588e+09);
INSERT INTO "jobs" VALUES('a42ea363adf19cf4','addition:D00000005:1798189968.594296','addition','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798189968.833543"], "documents": ["fc627bfb6ad77504"]}','done',0,NULL,1.79818998367162394521e+09,1.79818996864809703831e+09);
INSERT INTO "jobs" VALUES('bb4c2d28d0bc6543','question:D00000005:1798189969.403112','question','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798189969.671517"], "answered": true}','done',0,NULL,1.79818998445639920231e+09,1.79818996942872095104e+09);
INSERT INTO "jobs" VALUES('9c71eda6621522c8','question:C00000003:1798189971.686303','question','U00000001','{}','{"admitted": true, "reply": ["C00000003", "1798189972.136732"], "answered": true}','done',0,NULL,1.7981899898546175957e+09,1.79818997170268392565e+09);
INSERT INTO "jobs" VALUES('fbef132f5919daa7','flag news:trigger00000026','flag news','U00000001','{}','{}','done',0,NULL,1.79818999120150041582e+09,1.79818997614059948924e+09);
INSERT INTO "jobs" VALUES('349d82d371613024','flag news:V00000028','flag news','U00000001','{}','{}','done',0,NULL,1.79818999203190803531e+09,1.79818997699273800845e+09);
INSERT INTO "jobs" VALUES('7be48b3d7df4456a','command:trigger00000034','command','U00000002','{}','{}','done',0,NULL,1.79818999233808135985e+09,1.79818997730767226217e+09);
INSERT INTO "jobs" VALUES('c79e79813facf395','review step:c8f1f738b8469454','review step','U00000002','{}','{}','done',0,NULL,1.79818999275574660304e+09,1.79818997772532320018e+09);
INSERT INTO "jobs" VALUES('0168bddd555e6d40','review step:trigger00000067','review step','U00000002','{}','{}','done',0,NULL,1.79818999311537575718e+09,1.79818997808132123952e+09);
INSERT INTO "jobs" VALUES('763c5fa15431ac96','review step:df56b32f7e3fec08','review step','U00000002','{}','{}','done',0,NULL,1.79818999354242300991e+09,1.79818997850593352322e+09);
INSERT INTO "jobs" VALUES('8892ea900381b741','flag news:763c5fa15431ac96','flag news','U00000002','{}','{}','done',0,NULL,1.79818999454975461966e+09,1.79818997950214409832e+09);
INSERT INTO "jobs" VALUES('0fc16d021da69d1e','home:763c5fa15431ac96','home','U00000002','{}','{}','done',0,NULL,1798189994.592,1.79818997954162740704e+09);
INSERT INTO "jobs" VALUES('c201bf3b0a0367a0','notice:9c71eda6621522c8:reviewed:015e83dc9b0d55e8:U00000001','notice','U00000001','{}','{"dm": ["D00000005", "1798189980.461347"]}','done',0,NULL,1.79818999516791486734e+09,1.79818998013421654704e+09);
INSERT INTO "jobs" VALUES('72fb0dfd67a8961b','amend:8892ea900381b741','amend','U00000002','{}','{}','done',0,NULL,1.7981899951902105808e+09,1798189980.16188);
INSERT INTO "jobs" VALUES('66e9700747c81f78','replay:8892ea900381b741','replay','U00000002','{}','{}','done',0,NULL,1.79818999526288104059e+09,1.79818998018548870088e+09);
INSERT INTO "jobs" VALUES('34c1a29300e88cff','question:D00000005:1798189980.830778','question','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798189980.972945"], "answered": true}','done',0,NULL,1.79818999585849070548e+09,1.79818998084283113484e+09);
INSERT INTO "jobs" VALUES('bed235fd367fde49','flag news:trigger00000137','flag news','U00000001','{}','{}','done',0,NULL,1.79818999689276623728e+09,1.79818998187085771559e+09);
INSERT INTO "jobs" VALUES('e94eab15bc0802f9','flag news:V00000139','flag news','U00000001','{}','{}','done',0,NULL,1.79818999723201823235e+09,1.79818998221482706069e+09);
INSERT INTO "jobs" VALUES('a2ab5953307a57a4','notice:open','notice','U00000001','{"recipient": "U00000001", "text": "This is yet to be sent.", "scopes": [], "veiled": ""}','{}','open',0,NULL,1.79818998259141707421e+09,1.79818998259141707421e+09);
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
INSERT INTO "origins" VALUES('a2883ff5cd7e2cb7','U00000001','user:U00000001','slack_file','F00000004',NULL,'{"tags": null, "expires": null, "official": null}','[]');
CREATE TABLE people (
	id TEXT NOT NULL,
	standing TEXT NOT NULL,
	admin BOOLEAN NOT NULL,
	name TEXT NOT NULL,
	seen_at DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "people" VALUES('U0FOOTNOTE','bot',0,'Footnote',1.79818996515770578381e+09);
INSERT INTO "people" VALUES('U00000001','member',0,'Ann',1.79818996515770578381e+09);
INSERT INTO "people" VALUES('U00000002','member',1,'Rita',1.79818996515770578381e+09);
CREATE TABLE state (
	"key" TEXT NOT NULL,
	value JSON NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "state" VALUES('installation','"15514a6c005838f5"');
INSERT INTO "state" VALUES('index','{"table": "chunks_4815c45c29f72df9", "embedder": "sentence-transformers/all-MiniLM-L6-v2", "dimensions": 384, "chunking": "structure/256/v1", "uri": null, "damaged": false}');
INSERT INTO "state" VALUES('directory listed at',1.79818996515770578381e+09);
INSERT INTO "state" VALUES('updates purged',0);
INSERT INTO "state" VALUES('rechecked up to','""');
INSERT INTO "state" VALUES('changes seen',0);
INSERT INTO "state" VALUES('channel settings:C00000003','{"experts": ["U00000002"], "expert_groups": [], "reviewers": [], "follow_ups": false, "unprompted": false, "tags": [], "off": false}');
INSERT INTO "state" VALUES('channel visited:C00000003','"9c71eda6621522c8"');
INSERT INTO "state" VALUES('verified:a3515cd634ed52a7','{"subject": "9c71eda6621522c8", "version": 1, "bases": [{"document_id": "1610bcdc147aa38a", "version": 1, "digest": "f3931d8e1673fff1", "supports": false}], "needs": ["workspace"], "first_asked": "511d08482fcccbe9"}');
INSERT INTO "state" VALUES('applied:9c71eda6621522c8','{"labels": "e56015a4f40f0783", "answer": "015e83dc9b0d55e8"}');
INSERT INTO "state" VALUES('last replay','{"at": null, "conditions": "", "results": {"9c71eda6621522c8": {"passed": true, "verified": true, "why": "A verified answer resolved it.", "labels": "e56015a4f40f0783", "regressed_in": null}}}');
CREATE TABLE trace_documents (
	trace_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	PRIMARY KEY (trace_id, document_id)
);
INSERT INTO "trace_documents" VALUES('9c71eda6621522c8-fix','a3515cd634ed52a7');
INSERT INTO "trace_documents" VALUES('9c71eda6621522c8','1610bcdc147aa38a');
INSERT INTO "trace_documents" VALUES('9c71eda6621522c8','922407fae5ddcb10');
INSERT INTO "trace_documents" VALUES('34c1a29300e88cff','1610bcdc147aa38a');
INSERT INTO "trace_documents" VALUES('34c1a29300e88cff','922407fae5ddcb10');
INSERT INTO "trace_documents" VALUES('34c1a29300e88cff','fc627bfb6ad77504');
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
INSERT INTO "traces" VALUES('bb4c2d28d0bc6543',1.79473397068546390532e+09,'U00000001',1,1,'D00000005','1798189969.403112','D00000005','1798189969.671517','user:U00000001 workspace',1,'{"answer": {"id": "bb4c2d28d0bc6543", "question": {"text": "(this question has expired)", "history": [], "provenance": {"scopes": ["workspace", "user:U00000001"], "versions": [{"document_id": "1610bcdc147aa38a", "version": 1}, {"document_id": "922407fae5ddcb10", "version": 1}, {"document_id": "fc627bfb6ad77504", "version": 1}]}, "context": "", "tags": []}, "query": {"text": "", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "user:U00000001", "company", "workspace"]}, "passages": [], "draft": {"text": "", "manner": "declined", "citations": [], "notices": [], "supports": [], "checks": [], "model_failed": false, "confidence": null}, "rankings": [], "settings": {}, "timings_ms": {}, "tokens": 0, "cache_key": null, "once_cited": []}, "asker": "U00000001", "place": {"conversation": "D00000005", "scope": "user:U00000001", "thread": "1798189969.403112", "message": "1798189969.403112"}, "created_at": "2026-11-15T09:12:50.685464Z", "private": true, "posted_in": "D00000005", "posted_as": "1798189969.671517"}');
INSERT INTO "traces" VALUES('9c71eda6621522c8',1.79818997448404502867e+09,'U00000001',0,0,'C00000003','1798189971.686303',NULL,NULL,'workspace',0,'{"answer": {"id": "9c71eda6621522c8", "question": {"text": "What are the office opening hours on Saturday?", "history": [], "provenance": {"scopes": [], "versions": []}, "context": "", "tags": []}, "query": {"text": "What are the office opening hours on Saturday?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "channel:C00000003", "company", "workspace"]}, "passages": [{"document": {"id": "1610bcdc147aa38a", "version": 1, "owner": "terminal", "scope": "workspace", "source": "hours.md", "title": "Office hours", "type": "markdown", "updated_at": "2026-12-25T09:12:48.327060Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00.", "section": ["Office hours"], "page": null, "parent": 0}, "score": 19.8206148147583, "relevance": 9.8206148147583}, {"document": {"id": "922407fae5ddcb10", "version": 1, "owner": "terminal", "scope": "workspace", "source": "leave.md", "title": "Leave policy", "type": "markdown", "updated_at": "2026-12-25T09:12:47.816838Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Leave policy\n\nEmployees get 25 days of paid annual leave each year.", "section": ["Leave policy"], "page": null, "parent": 0}, "score": -10.22058438873722, "relevance": -11.265043258666992}], "draft": {"text": "On Saturday the office is open from 9:00 to 12:00 [1].", "manner": "written", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": ["On Saturday the office is open from 9:00 to 12:00."]}], "checks": [{"sentence": "On Saturday the office is open from 9:00 to 12:00.", "verdict": "supported", "score": 0.9199698805034647, "claimed": [1], "supports": [{"n": 1, "sentences": ["On Saturday the office is open from 9:00 to 12:00."]}]}], "model_failed": false, "confidence": 0.9973909074275561}, "rankings": [{"stage": "vector", "keys": [{"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}, {"document_id": "922407fae5ddcb10", "version": 1, "position": 0}]}, {"stage": "keyword", "keys": [{"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}]}, {"stage": "fused", "keys": [{"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}, {"document_id": "922407fae5ddcb10", "version": 1, "position": 0}]}, {"stage": "reranked", "keys": [{"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}, {"document_id": "922407fae5ddcb10", "version": 1, "position": 0}]}], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "rerank": true, "rerank_candidates": 16, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"rewrite": 0.0, "verified": 30.4, "legs": 176.3, "access": 39.8, "rerank": 125.7, "expand": 124.2, "quote": 123.9, "write": 1148.9, "check": 1.6, "total": 1964.7}, "tokens": 239, "cache_key": "7058844c2add556ac84ea3accbaeafbf6149999eb62858f9aee7bfd58f09a58f", "once_cited": []}, "asker": "U00000001", "place": {"conversation": "C00000003", "scope": "workspace", "thread": "1798189971.686303", "message": "1798189971.686303"}, "created_at": "2026-12-25T09:12:54.484045Z", "private": false, "posted_in": null, "posted_as": null}');
INSERT INTO "traces" VALUES('9c71eda6621522c8-fix',1.79818998067891788481e+09,'U00000001',0,0,'C00000003','1798189971.686303','C00000003','1798189972.136732','workspace',0,'{"answer": {"id": "9c71eda6621522c8-fix", "question": {"text": "What are the office opening hours on Saturday?", "history": [], "provenance": {"scopes": ["workspace"], "versions": [{"document_id": "a3515cd634ed52a7", "version": 1}]}, "context": "", "tags": []}, "query": {"text": "What are the office opening hours on Saturday?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "channel:C00000003", "company", "workspace"]}, "passages": [{"document": {"id": "a3515cd634ed52a7", "version": 1, "owner": "U00000002", "scope": "workspace", "source": "verified-9c71eda6621522c8", "title": "What are the office opening hours on Saturday?", "type": "verified", "updated_at": "2026-12-25T09:12:59.048745Z", "chunks": 1, "url": null, "author": "Rita", "date": "2026-12-25", "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "On Saturday we open at 10:00 and close at 14:00.", "section": [], "page": null, "parent": 0}, "score": 0.0, "relevance": null}], "draft": {"text": "On Saturday we open at 10:00 and close at 14:00. [1]", "manner": "quoted", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": []}], "checks": [], "model_failed": false, "confidence": 1.0}, "rankings": [], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "rerank": true, "rerank_candidates": 16, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"total": 0.3}, "tokens": 0, "cache_key": null, "once_cited": []}, "asker": "U00000001", "place": {"conversation": "C00000003", "scope": "workspace", "thread": "1798189971.686303", "message": "1798189971.686303"}, "created_at": "2026-12-25T09:13:00.678918Z", "private": false, "posted_in": "C00000003", "posted_as": "1798189972.136732"}');
INSERT INTO "traces" VALUES('34c1a29300e88cff',1.79818998164714097982e+09,'U00000001',1,0,'D00000005','1798189980.830778','D00000005','1798189980.972945','user:U00000001 workspace',0,'{"answer": {"id": "34c1a29300e88cff", "question": {"text": "What is my locker code?", "history": [], "provenance": {"scopes": [], "versions": []}, "context": "", "tags": []}, "query": {"text": "What is my locker code?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "user:U00000001", "company", "workspace"]}, "passages": [{"document": {"id": "fc627bfb6ad77504", "version": 1, "owner": "U00000001", "scope": "user:U00000001", "source": "locker.md", "title": "Locker", "type": "markdown", "updated_at": "2026-12-25T09:12:48.982749Z", "chunks": 1, "url": "https://team.slack.example/files/F00000004", "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Locker\n\nMy locker code is 4417.", "section": ["Locker"], "page": null, "parent": 0}, "score": 17.9800705909729, "relevance": 7.9800705909729}, {"document": {"id": "1610bcdc147aa38a", "version": 1, "owner": "terminal", "scope": "workspace", "source": "hours.md", "title": "Office hours", "type": "markdown", "updated_at": "2026-12-25T09:12:48.327060Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00.", "section": ["Office hours"], "page": null, "parent": 0}, "score": -10.476057265679085, "relevance": -11.442012786865234}, {"document": {"id": "922407fae5ddcb10", "version": 1, "owner": "terminal", "scope": "workspace", "source": "leave.md", "title": "Leave policy", "type": "markdown", "updated_at": "2026-12-25T09:12:47.816838Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Leave policy\n\nEmployees get 25 days of paid annual leave each year.", "section": ["Leave policy"], "page": null, "parent": 0}, "score": -10.846424354827052, "relevance": -11.455572128295898}], "draft": {"text": "Your locker code is 4417 [1] _(unconfirmed)_.", "manner": "written", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": ["My locker code is 4417."]}], "checks": [{"sentence": "Your locker code is 4417.", "verdict": "unconfirmed", "score": 0.7821796801871096, "claimed": [1], "supports": [{"n": 1, "sentences": ["My locker code is 4417."]}]}], "model_failed": false, "confidence": 0.994989840246236}, "rankings": [{"stage": "vector", "keys": [{"document_id": "fc627bfb6ad77504", "version": 1, "position": 0}, {"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}, {"document_id": "922407fae5ddcb10", "version": 1, "position": 0}]}, {"stage": "keyword", "keys": [{"document_id": "fc627bfb6ad77504", "version": 1, "position": 0}]}, {"stage": "fused", "keys": [{"document_id": "fc627bfb6ad77504", "version": 1, "position": 0}, {"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}, {"document_id": "922407fae5ddcb10", "version": 1, "position": 0}]}, {"stage": "reranked", "keys": [{"document_id": "fc627bfb6ad77504", "version": 1, "position": 0}, {"document_id": "1610bcdc147aa38a", "version": 1, "position": 0}, {"document_id": "922407fae5ddcb10", "version": 1, "position": 0}]}], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "rerank": true, "rerank_candidates": 16, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"rewrite": 0.0, "verified": 35.9, "legs": 85.6, "access": 5.9, "rerank": 77.2, "expand": 33.2, "quote": 97.5, "write": 191.8, "check": 12.1, "total": 581.2}, "tokens": 250, "cache_key": "0c44ca4cfdd55ddb67d5d5663d072c490d1e86418923374f1736fb586a7e0b1c", "once_cited": []}, "asker": "U00000001", "place": {"conversation": "D00000005", "scope": "user:U00000001", "thread": "1798189980.830778", "message": "1798189980.830778"}, "created_at": "2026-12-25T09:13:01.647141Z", "private": true, "posted_in": "D00000005", "posted_as": "1798189980.972945"}');
CREATE INDEX documents_by_origin ON documents (origin_id);
CREATE INDEX documents_by_scope ON documents (scope);
CREATE INDEX jobs_by_state ON jobs (state, free_at);
CREATE INDEX origins_by_location ON origins (kind, location);
CREATE INDEX traces_by_document ON trace_documents (document_id);
CREATE INDEX traces_by_age ON traces (created_at);
CREATE INDEX traces_by_expiry ON traces (expired, created_at);
CREATE INDEX traces_by_message ON traces (posted_in, posted_as);
CREATE INDEX traces_by_thread ON traces (conversation, thread);
COMMIT;
