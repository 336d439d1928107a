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
INSERT INTO "audit" VALUES(1,1.79819116094542217256e+09,'terminal','added','f21fb76add61f943','leave.md','version 1, workspace');
INSERT INTO "audit" VALUES(2,1.79819116103679752351e+09,'terminal','added','e19f11765b7ef4a5','hours.md','version 1, workspace');
INSERT INTO "audit" VALUES(3,1.79819116119111633298e+09,'U00000001','added','639e2c46245444c5','locker.md','version 1, user:U00000001');
INSERT INTO "audit" VALUES(4,1.7981911630832207203e+09,'U00000002','added','4d80beda258de833','verified-8064c9d6adfe45b9','version 1, workspace');
INSERT INTO "audit" VALUES(5,1.79819116438040494916e+09,'terminal','added','a3ed80ca3f91937f','parking.md','version 1, workspace');
INSERT INTO "audit" VALUES(6,1.79819116440074181556e+09,'terminal','removed','a3ed80ca3f91937f','parking.md','');
CREATE TABLE contents (
	document_id TEXT NOT NULL,
	content JSON NOT NULL,
	PRIMARY KEY (document_id)
);
INSERT INTO "contents" VALUES('f21fb76add61f943','{"title": "Leave policy", "type": "markdown", "blocks": [{"text": "Leave policy", "kind": "heading", "section": ["Leave policy"], "page": null}, {"text": "Employees get 25 days of paid annual leave each year.", "kind": "prose", "section": ["Leave policy"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('e19f11765b7ef4a5','{"title": "Office hours", "type": "markdown", "blocks": [{"text": "Office hours", "kind": "heading", "section": ["Office hours"], "page": null}, {"text": "On Saturday the office is open from 9:00 to 12:00.", "kind": "prose", "section": ["Office hours"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('639e2c46245444c5','{"title": "Locker", "type": "markdown", "blocks": [{"text": "Locker", "kind": "heading", "section": ["Locker"], "page": null}, {"text": "My locker code is 4417.", "kind": "prose", "section": ["Locker"], "page": null}], "author": null, "date": null, "tags": [], "warnings": []}');
INSERT INTO "contents" VALUES('4d80beda258de833','{"title": "What are the office opening hours on Saturday?", "type": "verified", "blocks": [{"text": "On Saturday we open at 10:00 and close at 14:00.", "kind": "prose", "section": [], "page": null}], "author": "Rita", "date": "2026-12-25", "tags": [], "warnings": []}');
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
INSERT INTO "documents" VALUES('f21fb76add61f943','terminal','workspace','leave.md',1,1,'Leave policy','markdown',1.7981911608483319283e+09,1,NULL,NULL,NULL,'[]',0,NULL,NULL,'{"digest": "0df2b6a16c25cdfc5509c4116a8b5b2fc8e957145b7d24442a957b7ba7ce58e1", "read_with": "e1f8e113", "documents": 1}','2b5de5b97a870a7dfe2ef964c2fe9a5c014dddd175b7fd947641b19d2fb60408');
INSERT INTO "documents" VALUES('e19f11765b7ef4a5','terminal','workspace','hours.md',1,1,'Office hours','markdown',1798191160.97862,1,NULL,NULL,NULL,'[]',0,NULL,NULL,'{"digest": "3bd3d3a3e21dcd1ed02f09336a534b000d8d260bf273b410088e0f7e29c22749", "read_with": "e1f8e113", "documents": 1}','fc034baf0ddeef93eba0e7783449e9de753970b631148e7fb073473d216b0439');
INSERT INTO "documents" VALUES('639e2c46245444c5','U00000001','user:U00000001','locker.md',1,1,'Locker','markdown',1.79819116113358902931e+09,1,'https://team.slack.example/files/F00000004',NULL,NULL,'[]',0,NULL,'7385586caec405c9','{"digest": "a8df5585fd10ad2fdb5cef526f14843a00c5bb8b33604481f74e25f2d4aac943", "read_with": "e1f8e113", "documents": 1}','3bcdfeab123603378736220ecb0ecb75fd49aca7803927eb55ad867ef67d74e1');
INSERT INTO "documents" VALUES('4d80beda258de833','U00000002','workspace','verified-8064c9d6adfe45b9',1,1,'What are the office opening hours on Saturday?','verified',1.79819116300199198727e+09,1,NULL,'Rita','2026-12-25','[]',0,NULL,NULL,NULL,'d9e64c75a1d842aa77c1393ff595ab2a8d6f5a43cf48f77c59a72c7e2aa3c64e');
CREATE TABLE erasures (
	document_id TEXT NOT NULL,
	removed_at DOUBLE NOT NULL,
	PRIMARY KEY (document_id)
);
INSERT INTO "erasures" VALUES('a3ed80ca3f91937f',1.79819116439963579178e+09);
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
INSERT INTO "jobs" VALUES('6c6fc4dac6297ca8','chore:sync:83249','chore','footnote','{}','{}','done',0,NULL,1.79819117525428938866e+09,1.79819116023178577419e+09);
INSERT INTO "jobs" VALUES('8961ed442ef98638','chore:purge:20812','chore','footnote','{}','{}','done',0,NULL,1.79819117526111054415e+09,1.79819116025267982479e+09);
INSERT INTO "jobs" VALUES('450b0bf79469f90c','chore:mend:499497','chore','footnote','{}','{}','done',0,NULL,1.79819117528259897224e+09,1.79819116026013374326e+09);
INSERT INTO "jobs" VALUES('b51b70b11206cc79','chore:expire:499497','chore','footnote','{}','{}','done',0,NULL,1.79819117529897379878e+09,1.79819116028174853325e+09);
INSERT INTO "jobs" VALUES('b2bdcedae23d94f6','chore:departures:2996985','chore','footnote','{}','{}','done',0,NULL,1.79819117532933545108e+09,1.79819116029824376109e+09);
INSERT INTO "jobs" VALUES('e4ca9a2317e5d78c','chore:watch:29969852','chore','footnote','{}','{}','done',0,NULL,1.79819117539594721796e+09,1.79819116032878088947e+09);
INSERT INTO "jobs" VALUES('850bb9c65d8c3d5f','chore:directory:2996985','chore','footnote','{}','{}','done',0,NULL,1.79819117540206074717e+09,1.79819116036211895941e+09);
INSERT INTO "jobs" VALUES('8814d1f7ebc7b6b6','chore:conversions:29969852','chore','footnote','{}','{}','done',0,NULL,1.79819117540450263024e+09,1.79819116039130663872e+09);
INSERT INTO "jobs" VALUES('006a6601ead3128c','chore:old jobs:499497','chore','footnote','{}','{}','done',0,NULL,1.79819117542966938018e+09,1.79819116040395760537e+09);
INSERT INTO "jobs" VALUES('89121830fc801434','chore:old tallies:499497','chore','footnote','{}','{}','done',0,NULL,1.79819117544096517564e+09,1.79819116042905879013e+09);
INSERT INTO "jobs" VALUES('dd71ed9ee468e30a','chore:recheck:5993970','chore','footnote','{}','{}','done',0,NULL,1.79819117545756912228e+09,1.79819116044033765798e+09);
INSERT INTO "jobs" VALUES('6aa2700b35a84523','chore:review:89909558','chore','footnote','{}','{}','done',0,NULL,1.79819117546925663943e+09,1.79819116045701766016e+09);
INSERT INTO "jobs" VALUES('b71da317abefe9cc','addition:D00000005:1798191161.042541','addition','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798191161.103255"], "documents": ["639e2c46245444c5"]}','done',0,NULL,1.79819117606140398981e+09,1.79819116105759143828e+09);
INSERT INTO "jobs" VALUES('3e8fe41020be2318','question:D00000005:1798191161.237084','question','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798191161.277967"], "answered": true}','done',0,NULL,1.79819117624551987654e+09,1.79819116124092507366e+09);
INSERT INTO "jobs" VALUES('8064c9d6adfe45b9','question:C00000003:1798191161.557973','question','U00000001','{}','{"admitted": true, "reply": ["C00000003", "1798191161.609970"], "answered": true}','done',0,NULL,1.79819117656971263889e+09,1.79819116156036043173e+09);
INSERT INTO "jobs" VALUES('5e17b535a542a9dd','flag news:trigger00000026','flag news','U00000001','{}','{}','done',0,NULL,1.79819117720973467829e+09,1.79819116220205211641e+09);
INSERT INTO "jobs" VALUES('c0057d24b6d6fb62','flag news:V00000028','flag news','U00000001','{}','{}','done',0,NULL,1.79819117739810609818e+09,1.79819116239229583736e+09);
INSERT INTO "jobs" VALUES('4543773040f9d426','command:trigger00000034','command','U00000002','{}','{}','done',0,NULL,1.79819117751269078259e+09,1.79819116250257229807e+09);
INSERT INTO "jobs" VALUES('f812527d51d5461f','review step:23410c0fc52a495a','review step','U00000002','{}','{}','done',0,NULL,1.79819117762054133408e+09,1.79819116261219978333e+09);
INSERT INTO "jobs" VALUES('333ce6787d5558e1','review step:trigger00000067','review step','U00000002','{}','{}','done',0,NULL,1.79819117772908067696e+09,1.79819116272315049171e+09);
INSERT INTO "jobs" VALUES('1082692c053476c3','review step:8fe6566d03afec02','review step','U00000002','{}','{}','done',0,NULL,1.79819117784775209427e+09,1.79819116284366130832e+09);
INSERT INTO "jobs" VALUES('efabf386c3fd2e9e','flag news:1082692c053476c3','flag news','U00000002','{}','{}','done',0,NULL,1.79819117816772198678e+09,1.79819116316114187238e+09);
INSERT INTO "jobs" VALUES('9831d62e7c6f8d5c','home:1082692c053476c3','home','U00000002','{}','{}','done',0,NULL,1.79819117817700648304e+09,1.79819116316373634337e+09);
INSERT INTO "jobs" VALUES('a0ce64b383e75407','notice:8064c9d6adfe45b9:reviewed:015e83dc9b0d55e8:U00000001','notice','U00000001','{}','{"dm": ["D00000005", "1798191163.412313"]}','done',0,NULL,1.79819117833506917952e+09,1.79819116332637715335e+09);
INSERT INTO "jobs" VALUES('8bb48df87aa92a77','amend:efabf386c3fd2e9e','amend','U00000002','{}','{}','done',0,NULL,1.79819117834127926826e+09,1.79819116333390712739e+09);
INSERT INTO "jobs" VALUES('50c035f2bb4d1175','replay:efabf386c3fd2e9e','replay','U00000002','{}','{}','done',0,NULL,1.79819117836723279951e+09,1.79819116334069371227e+09);
INSERT INTO "jobs" VALUES('cad04be5641a76ea','question:D00000005:1798191163.530726','question','U00000001','{}','{"admitted": true, "reply": ["D00000005", "1798191163.560270"], "answered": true}','done',0,NULL,1.79819117853682327269e+09,1.79819116353300356868e+09);
INSERT INTO "jobs" VALUES('3fe085fde53b153c','flag news:trigger00000137','flag news','U00000001','{}','{}','done',0,NULL,1.79819117900572943689e+09,1.79819116399414467809e+09);
INSERT INTO "jobs" VALUES('a25c923c173bb73c','flag news:V00000139','flag news','U00000001','{}','{}','done',0,NULL,1.79819117924858379361e+09,1.79819116424124693875e+09);
INSERT INTO "jobs" VALUES('f86c2d456f49d9f2','notice:open','notice','U00000001','{"recipient": "U00000001", "text": "This is yet to be sent.", "scopes": [], "veiled": ""}','{}','open',0,NULL,1.79819116442204570771e+09,1.79819116442204570771e+09);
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
INSERT INTO "origins" VALUES('7385586caec405c9','U00000001','user:U00000001','slack_file','F00000004',NULL,'{"tags": null, "expires": null, "official": null}','[]');
CREATE TABLE people (
	id TEXT NOT NULL,
	standing TEXT NOT NULL,
	admin BOOLEAN NOT NULL,
	name TEXT NOT NULL,
	seen_at DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "people" VALUES('U0FOOTNOTE','bot',0,'Footnote',1.79819116021516609187e+09);
INSERT INTO "people" VALUES('U00000001','member',0,'Ann',1.79819116021516609187e+09);
INSERT INTO "people" VALUES('U00000002','member',1,'Rita',1.79819116021516609187e+09);
CREATE TABLE state (
	"key" TEXT NOT NULL,
	value JSON NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "state" VALUES('installation','"9635dac3b39f3898"');
INSERT INTO "state" VALUES('index','{"table": "chunks_668a5afa06fa9b8a", "embedder": "sentence-transformers/all-MiniLM-L6-v2", "dimensions": 384, "chunking": "structure/256/v1", "uri": null, "damaged": false}');
INSERT INTO "state" VALUES('directory listed at',1.79819116021516609187e+09);
INSERT INTO "state" VALUES('updates purged',0);
INSERT INTO "state" VALUES('rechecked up to','""');
INSERT INTO "state" VALUES('channel settings:C00000003','{"experts": ["U00000002"], "expert_groups": [], "reviewers": [], "follow_ups": false, "unprompted": false, "tags": [], "off": false}');
INSERT INTO "state" VALUES('channel visited:C00000003','"8064c9d6adfe45b9"');
INSERT INTO "state" VALUES('verified:4d80beda258de833','{"subject": "8064c9d6adfe45b9", "version": 1, "bases": [{"document_id": "e19f11765b7ef4a5", "version": 1, "digest": "f3931d8e1673fff1", "supports": false}], "needs": ["workspace"], "first_asked": "511d08482fcccbe9"}');
INSERT INTO "state" VALUES('applied:8064c9d6adfe45b9','{"labels": "e56015a4f40f0783", "answer": "015e83dc9b0d55e8"}');
INSERT INTO "state" VALUES('last replay','{"at": null, "conditions": "", "results": {"8064c9d6adfe45b9": {"passed": true, "verified": true, "why": "A verified answer resolved it.", "labels": "e56015a4f40f0783", "regressed_in": null}}}');
CREATE TABLE trace_documents (
	trace_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	PRIMARY KEY (trace_id, document_id)
);
INSERT INTO "trace_documents" VALUES('8064c9d6adfe45b9-fix','4d80beda258de833');
INSERT INTO "trace_documents" VALUES('8064c9d6adfe45b9','f21fb76add61f943');
INSERT INTO "trace_documents" VALUES('8064c9d6adfe45b9','e19f11765b7ef4a5');
INSERT INTO "trace_documents" VALUES('cad04be5641a76ea','f21fb76add61f943');
INSERT INTO "trace_documents" VALUES('cad04be5641a76ea','639e2c46245444c5');
INSERT INTO "trace_documents" VALUES('cad04be5641a76ea','e19f11765b7ef4a5');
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
INSERT INTO "traces" VALUES('3e8fe41020be2318',1.79473516145027589801e+09,'U00000001',1,1,'D00000005','1798191161.237084','D00000005','1798191161.277967','user:U00000001 workspace',1,'{"answer": {"id": "3e8fe41020be2318", "question": {"text": "(this question has expired)", "history": [], "provenance": {"scopes": ["user:U00000001", "workspace"], "versions": [{"document_id": "f21fb76add61f943", "version": 1}, {"document_id": "639e2c46245444c5", "version": 1}, {"document_id": "e19f11765b7ef4a5", "version": 1}]}, "context": "", "tags": []}, "query": {"text": "", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["user:U00000001", "everyone", "workspace", "company"]}, "passages": [], "draft": {"text": "", "manner": "declined", "citations": [], "notices": [], "supports": [], "checks": [], "model_failed": false, "confidence": null}, "rankings": [], "settings": {}, "timings_ms": {}, "tokens": 0, "cache_key": null}, "asker": "U00000001", "place": {"conversation": "D00000005", "scope": "user:U00000001", "thread": "1798191161.237084", "message": "1798191161.237084"}, "created_at": "2026-11-15T09:32:41.450276Z", "private": true, "posted_in": "D00000005", "posted_as": "1798191161.277967"}');
INSERT INTO "traces" VALUES('8064c9d6adfe45b9',1.79819116198215198524e+09,'U00000001',0,0,'C00000003','1798191161.557973',NULL,NULL,'workspace',0,'{"answer": {"id": "8064c9d6adfe45b9", "question": {"text": "What are the office opening hours on Saturday?", "history": [], "provenance": {"scopes": [], "versions": []}, "context": "", "tags": []}, "query": {"text": "What are the office opening hours on Saturday?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "workspace", "company", "channel:C00000003"]}, "passages": [{"document": {"id": "e19f11765b7ef4a5", "version": 1, "owner": "terminal", "scope": "workspace", "source": "hours.md", "title": "Office hours", "type": "markdown", "updated_at": "2026-12-25T09:32:40.978620Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00.", "section": ["Office hours"], "page": null, "parent": 0}, "score": 41.0706148147583, "relevance": 9.8206148147583}, {"document": {"id": "f21fb76add61f943", "version": 1, "owner": "terminal", "scope": "workspace", "source": "leave.md", "title": "Leave policy", "type": "markdown", "updated_at": "2026-12-25T09:32:40.848332Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Leave policy\n\nEmployees get 25 days of paid annual leave each year.", "section": ["Leave policy"], "page": null, "parent": 0}, "score": 12.431761989582728, "relevance": null}], "draft": {"text": "On Saturday the office is open from 9:00 to 12:00 [1].", "manner": "written", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": ["On Saturday the office is open from 9:00 to 12:00."]}], "checks": [{"sentence": "On Saturday the office is open from 9:00 to 12:00.", "verdict": "supported", "score": 0.9199698805034647, "claimed": [1], "supports": [{"n": 1, "sentences": ["On Saturday the office is open from 9:00 to 12:00."]}]}], "model_failed": false, "confidence": 0.9973909074275561}, "rankings": [{"stage": "vector", "keys": [{"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}, {"document_id": "f21fb76add61f943", "version": 1, "position": 0}]}, {"stage": "keyword", "keys": [{"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}]}, {"stage": "fused", "keys": [{"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}, {"document_id": "f21fb76add61f943", "version": 1, "position": 0}]}, {"stage": "reranked", "keys": [{"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}, {"document_id": "f21fb76add61f943", "version": 1, "position": 0}]}], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "fusion": "scores", "rerank": true, "rerank_candidates": 12, "rerank_margin": 0.5, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "proximity": true, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"rewrite": 0.0, "verified": 0.8, "legs": 22.6, "access": 4.7, "sift": 0.5, "rerank": 18.9, "expand": 20.0, "quote": 52.4, "write": 231.0, "check": 1.6, "total": 356.6}, "tokens": 239, "cache_key": "a2d3c2dba363fa9c5bb84d8d6648ec3b6469a3e7f227305fd3a4a1203fea7b28"}, "asker": "U00000001", "place": {"conversation": "C00000003", "scope": "workspace", "thread": "1798191161.557973", "message": "1798191161.557973"}, "created_at": "2026-12-25T09:32:41.982152Z", "private": false, "posted_in": null, "posted_as": null}');
INSERT INTO "traces" VALUES('8064c9d6adfe45b9-fix',1.79819116345806694033e+09,'U00000001',0,0,'C00000003','1798191161.557973','C00000003','1798191161.609970','workspace',0,'{"answer": {"id": "8064c9d6adfe45b9-fix", "question": {"text": "What are the office opening hours on Saturday?", "history": [], "provenance": {"scopes": ["workspace"], "versions": [{"document_id": "4d80beda258de833", "version": 1}]}, "context": "", "tags": []}, "query": {"text": "What are the office opening hours on Saturday?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["everyone", "workspace", "company", "channel:C00000003"]}, "passages": [{"document": {"id": "4d80beda258de833", "version": 1, "owner": "U00000002", "scope": "workspace", "source": "verified-8064c9d6adfe45b9", "title": "What are the office opening hours on Saturday?", "type": "verified", "updated_at": "2026-12-25T09:32:43.001992Z", "chunks": 1, "url": null, "author": "Rita", "date": "2026-12-25", "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "On Saturday we open at 10:00 and close at 14:00.", "section": [], "page": null, "parent": 0}, "score": 0.0, "relevance": null}], "draft": {"text": "On Saturday we open at 10:00 and close at 14:00. [1]", "manner": "quoted", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": []}], "checks": [], "model_failed": false, "confidence": 1.0}, "rankings": [], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "fusion": "scores", "rerank": true, "rerank_candidates": 12, "rerank_margin": 0.5, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "proximity": true, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"total": 1.0}, "tokens": 0, "cache_key": null}, "asker": "U00000001", "place": {"conversation": "C00000003", "scope": "workspace", "thread": "1798191161.557973", "message": "1798191161.557973"}, "created_at": "2026-12-25T09:32:43.458067Z", "private": false, "posted_in": "C00000003", "posted_as": "1798191161.609970"}');
INSERT INTO "traces" VALUES('cad04be5641a76ea',1.79819116384353208538e+09,'U00000001',1,0,'D00000005','1798191163.530726','D00000005','1798191163.560270','user:U00000001 workspace',0,'{"answer": {"id": "cad04be5641a76ea", "question": {"text": "What is my locker code?", "history": [], "provenance": {"scopes": [], "versions": []}, "context": "", "tags": []}, "query": {"text": "What is my locker code?", "history": [], "rewritten": false, "tags": []}, "audience": {"scopes": ["user:U00000001", "everyone", "workspace", "company"]}, "passages": [{"document": {"id": "639e2c46245444c5", "version": 1, "owner": "U00000001", "scope": "user:U00000001", "source": "locker.md", "title": "Locker", "type": "markdown", "updated_at": "2026-12-25T09:32:41.133589Z", "chunks": 1, "url": "https://team.slack.example/files/F00000004", "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Locker\n\nMy locker code is 4417.", "section": ["Locker"], "page": null, "parent": 0}, "score": 45.4800705909729, "relevance": 7.9800705909729}, {"document": {"id": "e19f11765b7ef4a5", "version": 1, "owner": "terminal", "scope": "workspace", "source": "hours.md", "title": "Office hours", "type": "markdown", "updated_at": "2026-12-25T09:32:40.978620Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Office hours\n\nOn Saturday the office is open from 9:00 to 12:00.", "section": ["Office hours"], "page": null, "parent": 0}, "score": 10.394959393938272, "relevance": null}, {"document": {"id": "f21fb76add61f943", "version": 1, "owner": "terminal", "scope": "workspace", "source": "leave.md", "title": "Leave policy", "type": "markdown", "updated_at": "2026-12-25T09:32:40.848332Z", "chunks": 1, "url": null, "author": null, "date": null, "tags": [], "official": false, "expires": null}, "chunk": {"position": 0, "text": "# Leave policy\n\nEmployees get 25 days of paid annual leave each year.", "section": ["Leave policy"], "page": null, "parent": 0}, "score": 9.502940024645016, "relevance": null}], "draft": {"text": "Your locker code is 4417 [1] _(unconfirmed)_.", "manner": "written", "citations": [1], "notices": [], "supports": [{"n": 1, "sentences": ["My locker code is 4417."]}], "checks": [{"sentence": "Your locker code is 4417.", "verdict": "unconfirmed", "score": 0.7821796801871096, "claimed": [1], "supports": [{"n": 1, "sentences": ["My locker code is 4417."]}]}], "model_failed": false, "confidence": 0.994989840246236}, "rankings": [{"stage": "vector", "keys": [{"document_id": "639e2c46245444c5", "version": 1, "position": 0}, {"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}, {"document_id": "f21fb76add61f943", "version": 1, "position": 0}]}, {"stage": "keyword", "keys": [{"document_id": "639e2c46245444c5", "version": 1, "position": 0}]}, {"stage": "fused", "keys": [{"document_id": "639e2c46245444c5", "version": 1, "position": 0}, {"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}, {"document_id": "f21fb76add61f943", "version": 1, "position": 0}]}, {"stage": "reranked", "keys": [{"document_id": "639e2c46245444c5", "version": 1, "position": 0}, {"document_id": "e19f11765b7ef4a5", "version": 1, "position": 0}, {"document_id": "f21fb76add61f943", "version": 1, "position": 0}]}], "settings": {"model": "gpt-6-luna", "model_options": {}, "model_context_tokens": 4096, "model_timeout_seconds": 40.0, "decline_below": 0.5, "entailment_model": "cross-encoder/nli-deberta-v3-xsmall", "multilingual": false, "embedder": null, "reranker": null, "model_device": "cpu", "model_threads": null, "passages": 5, "tokens_per_passage": 440, "expansion": "neighbours", "vector_weight": 1.0, "keyword_weight": 1.0, "fusion": "scores", "rerank": true, "rerank_candidates": 12, "rerank_margin": 0.5, "blend_history": true, "reuse_cited": true, "strip_chit_chat": false, "glossary": {}, "proximity": true, "exact_identifiers": true, "prefer_official": true, "remove_duplicates": true, "diversity": 0.0, "best_first_and_last": false, "multi_query": false, "hyde": false, "decompose": false, "chunking": "structure", "chunk_tokens": 256}, "timings_ms": {"rewrite": 0.0, "verified": 7.7, "legs": 32.9, "access": 6.5, "sift": 0.4, "rerank": 11.5, "expand": 18.7, "quote": 41.6, "write": 130.5, "check": 11.1, "total": 267.1}, "tokens": 250, "cache_key": "1601db4a875879c920c77b350670802c093714c43907d88e8cbaeef75d1bc132"}, "asker": "U00000001", "place": {"conversation": "D00000005", "scope": "user:U00000001", "thread": "1798191163.530726", "message": "1798191163.530726"}, "created_at": "2026-12-25T09:32:43.843532Z", "private": true, "posted_in": "D00000005", "posted_as": "1798191163.560270"}');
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
