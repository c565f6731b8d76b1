-- A class with an assignment, written by release 699b70b and dumped. It is never edited.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE credentials (
	digest TEXT NOT NULL, 
	person_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	label TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	CONSTRAINT pk_credentials PRIMARY KEY (digest), 
	CONSTRAINT fk_credentials_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "credentials" VALUES('c3503d7996f71a2cba537a896f31bdc1a8ddabcb3ae75afef4b7dba542ee6942',1,'link','','2026-12-30 10:50:09.153493',NULL);
INSERT INTO "credentials" VALUES('41cbe27c8aafddbd8e8755309c7ea2888431a50290cfd693a4c62f62abea8818',2,'link','','2026-12-30 10:50:09.154077',NULL);
INSERT INTO "credentials" VALUES('7b406b2d0d759846b50b01729b5d70e04f6de7f61d1e8d1a3cfef18888c037bf',3,'link','','2026-12-30 10:50:09.154176',NULL);
INSERT INTO "credentials" VALUES('feff41e853c8572b3a351a5ac0fa2d8930722b0800840156edde8bc924bf79af',4,'link','','2026-12-30 10:50:09.154255',NULL);
INSERT INTO "credentials" VALUES('27a093859a8e48fa85fe74c4790dc034a0a04883a0b8911e56dee935b86c07df',5,'link','','2026-12-30 10:50:09.154331',NULL);
INSERT INTO "credentials" VALUES('e81a3ad51fa9bcfe2cba5259f286dfd5702b25bf89e231604e84eb55af58fc7b',1,'token','tests','2026-12-30 10:50:09.155472',NULL);
INSERT INTO "credentials" VALUES('d18f504e787f09e96cac7d7796c98ac0e7e6a1f3d49c54d9cfbad8956b520e40',2,'token','tests','2026-12-30 10:50:09.160037',NULL);
INSERT INTO "credentials" VALUES('c1bb27b0c616e6bbe8edbf55c56dfba4f30ede1ba5e1ccde9d6583210d0bd6b4',3,'token','tests','2026-12-30 10:50:09.160457',NULL);
INSERT INTO "credentials" VALUES('a41fdcda7fc578cc8c46893d38ec28cd381d21a3ac18177603c9dd81c1c9e68a',4,'token','tests','2026-12-30 10:50:09.160889',NULL);
INSERT INTO "credentials" VALUES('5dc9b917845775b7486bca7227ef1414a37907f86290100af46b55b37a9c162c',5,'token','tests','2026-12-30 10:50:09.161287',NULL);
INSERT INTO "credentials" VALUES('ae284d485540f6077e85976698a84d1d1526bce4bc686156db7c26b2af54d1d4',6,'link','','2026-12-30 10:50:09.165315',NULL);
INSERT INTO "credentials" VALUES('d6055044edfd4eea1346ebcb85da1f00f112a949dafa8595e1206d3508f614ee',6,'token','tests','2026-12-30 10:50:09.165719',NULL);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	action TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	actor_id INTEGER, 
	person_id INTEGER, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_actor_id FOREIGN KEY(actor_id) REFERENCES people (id) ON DELETE SET NULL, 
	CONSTRAINT fk_events_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES(1,'2026-12-30 10:50:09.151530','Roster imported','5 new, 0 changed, 0 unchanged',NULL,NULL);
INSERT INTO "events" VALUES(2,'2026-12-30 10:50:09.153402','Links made','for 5 people',NULL,NULL);
INSERT INTO "events" VALUES(3,'2026-12-30 10:50:09.155385','API token made','tests',NULL,1);
INSERT INTO "events" VALUES(4,'2026-12-30 10:50:09.159937','API token made','tests',NULL,2);
INSERT INTO "events" VALUES(5,'2026-12-30 10:50:09.160381','API token made','tests',NULL,3);
INSERT INTO "events" VALUES(6,'2026-12-30 10:50:09.160761','API token made','tests',NULL,4);
INSERT INTO "events" VALUES(7,'2026-12-30 10:50:09.161217','API token made','tests',NULL,5);
INSERT INTO "events" VALUES(8,'2026-12-30 10:50:09.164962','Roster imported','1 new, 0 changed, 0 unchanged',NULL,NULL);
INSERT INTO "events" VALUES(9,'2026-12-30 10:50:09.165240','Link made','',NULL,6);
INSERT INTO "events" VALUES(10,'2026-12-30 10:50:09.165647','API token made','tests',NULL,6);
INSERT INTO "events" VALUES(11,'2026-12-30 10:50:09.191250','Extension','hw1: due Sat 07 Mar 2026, 23:59 CST, extra attempts: 1. Reason: Ill',6,2);
INSERT INTO "events" VALUES(12,'2026-12-30 10:50:09.199428','Override','double: 15 → 18. Reason: Oral',6,5);
CREATE TABLE extensions (
	person_id INTEGER NOT NULL, 
	assignment TEXT NOT NULL, 
	extra_attempts INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	due DATETIME, 
	CONSTRAINT pk_extensions PRIMARY KEY (person_id, assignment), 
	CONSTRAINT fk_extensions_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "extensions" VALUES(2,'hw1',1,'Ill','2026-03-08 05:59:59.999999');
CREATE TABLE facts (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_facts PRIMARY KEY (name)
);
INSERT INTO "facts" VALUES('classroom','yes');
CREATE TABLE overrides (
	person_id INTEGER NOT NULL, 
	problem TEXT NOT NULL, 
	points DOUBLE NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_overrides PRIMARY KEY (person_id, problem), 
	CONSTRAINT fk_overrides_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "overrides" VALUES(5,'double',18.0,'Oral');
CREATE TABLE people (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	email TEXT NOT NULL, 
	role TEXT NOT NULL, 
	active BOOLEAN NOT NULL, 
	section TEXT NOT NULL, 
	canvas JSON NOT NULL, 
	roster_id TEXT, 
	oidc_subject TEXT, 
	CONSTRAINT uq_people_key UNIQUE ("key"), 
	CONSTRAINT uq_people_roster_id UNIQUE (roster_id)
);
INSERT INTO "people" VALUES(1,'20b657235da2881565c441be','Ana','1@example.edu','student',1,'','{}','1',NULL);
INSERT INTO "people" VALUES(2,'177376ade7b435d4a94d8f6c','Bo','2@example.edu','student',1,'','{}','2',NULL);
INSERT INTO "people" VALUES(3,'173bbe458969f28276c8e2ab','Cy','3@example.edu','student',1,'','{}','3',NULL);
INSERT INTO "people" VALUES(4,'514826163162329eb0269124','Di','4@example.edu','student',1,'','{}','4',NULL);
INSERT INTO "people" VALUES(5,'908525c11b7b50085ac57257','Ed','5@example.edu','student',1,'','{}','5',NULL);
INSERT INTO "people" VALUES(6,'aae72a54bd236240a9ba40b5','Teacher','t@example.edu','instructor',1,'','{}','t',NULL);
CREATE TABLE regrades (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	problem TEXT NOT NULL, 
	problem_version TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	CONSTRAINT uq_regrades_problem UNIQUE (problem)
);
CREATE TABLE results (
	id INTEGER NOT NULL, 
	submission_id INTEGER NOT NULL, 
	standing TEXT NOT NULL, 
	graded_at DATETIME NOT NULL, 
	problem_version TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	max_score DOUBLE NOT NULL, 
	score DOUBLE, 
	mistake TEXT, 
	failed_tests JSON NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (id), 
	CONSTRAINT fk_results_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES(1,1,'current','2026-12-30 10:50:09.177580','7724ad8601df8df2','failed',4.0,2.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"failed","score":2,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
INSERT INTO "results" VALUES(2,2,'current','2026-12-30 10:50:09.179571','7724ad8601df8df2','passed',4.0,4.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"passed","score":4,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
INSERT INTO "results" VALUES(3,3,'current','2026-12-30 10:50:09.180429','7724ad8601df8df2','passed',4.0,4.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"passed","score":4,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
INSERT INTO "results" VALUES(4,4,'current','2026-12-30 10:50:09.181456','7724ad8601df8df2','failed',4.0,1.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"failed","score":1,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
INSERT INTO "results" VALUES(5,5,'current','2026-12-30 10:50:09.183632','7724ad8601df8df2','passed',4.0,4.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"passed","score":4,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
INSERT INTO "results" VALUES(6,6,'current','2026-12-30 10:50:09.189082','7724ad8601df8df2','invalid',4.0,0.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"invalid","score":0,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
INSERT INTO "results" VALUES(7,7,'current','2026-12-30 10:50:09.190109','7724ad8601df8df2','failed',4.0,3.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"failed","score":3,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
CREATE TABLE submissions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	person_id INTEGER NOT NULL, 
	problem TEXT NOT NULL, 
	received_at DATETIME NOT NULL, 
	state TEXT NOT NULL, 
	uses_attempt BOOLEAN NOT NULL, 
	code BLOB NOT NULL, 
	CONSTRAINT uq_submissions_key UNIQUE ("key"), 
	CONSTRAINT fk_submissions_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "submissions" VALUES(1,'24170c6bbe57eee23752775df3d883c9',1,'double','2026-03-01 18:00:00.000000','graded',1,X'70617373');
INSERT INTO "submissions" VALUES(2,'9a2ef16073f72215ea0496fc708f292f',1,'double','2026-03-04 18:00:00.000000','graded',1,X'70617373');
INSERT INTO "submissions" VALUES(3,'d704031dddf8c25261c4f94a7951be68',2,'double','2026-03-08 18:00:00.000000','graded',1,X'70617373');
INSERT INTO "submissions" VALUES(4,'c40c646bee9b3b7571650ee212bc217f',3,'double','2026-03-01 18:00:00.000000','graded',1,X'70617373');
INSERT INTO "submissions" VALUES(5,'f7ce30b19a602f68ccbb21318c9ae87e',3,'double','2026-03-09 18:00:00.000000','graded',1,X'70617373');
INSERT INTO "submissions" VALUES(6,'324b3e09566f8193fd23a4bca0cc94d7',4,'double','2026-03-01 18:00:00.000000','graded',0,X'70617373');
INSERT INTO "submissions" VALUES(7,'bd312a90fa99c54a46ff874363042214',5,'double','2026-03-01 18:00:00.000000','graded',1,X'70617373');
CREATE INDEX ix_credentials_person_id ON credentials (person_id);
CREATE INDEX ix_submissions_person_id_received_at ON submissions (person_id, received_at);
CREATE INDEX ix_submissions_state ON submissions (state);
CREATE INDEX ix_submissions_problem ON submissions (problem);
CREATE INDEX ix_results_submission_id ON results (submission_id);
CREATE UNIQUE INDEX one_result_of_each_standing ON results (submission_id, standing) WHERE standing <> 'replaced';
CREATE INDEX ix_events_person_id ON events (person_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('people',6);
INSERT INTO "sqlite_sequence" VALUES('submissions',7);
COMMIT;
