-- A database as the first release wrote it. Never change this file: every release must open it.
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
INSERT INTO "credentials" VALUES('dd439a421cd1475a4b7f6baebb54d59ac979bfb8f67a319e7daf2ea8fd5d240f',1,'link','','2026-12-25 17:11:31.340161',NULL);
INSERT INTO "credentials" VALUES('cb92fe14e1bb0fa952b574ddc2d7510da0e822c21dab2156ecd61afe63a271df',2,'link','','2026-12-25 17:11:31.352354',NULL);
INSERT INTO "credentials" VALUES('ac5dacd732be541067277c379127c4391bbb844cc1706ebc1980508f50bb200b',1,'token','tests','2026-12-25 17:11:31.373006',NULL);
INSERT INTO "credentials" VALUES('d6b8f418331a7bdefed7674f4f0e596f7800bdc86ab2e7ca3b5604b6fedb08f1',2,'token','tests','2026-12-25 17:11:31.388921',NULL);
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
INSERT INTO "events" VALUES(1,'2026-12-25 17:11:31.309049','Roster imported','2 new, 0 changed, 0 unchanged',NULL,NULL);
INSERT INTO "events" VALUES(2,'2026-12-25 17:11:31.330940','Link made','',NULL,1);
INSERT INTO "events" VALUES(3,'2026-12-25 17:11:31.331494','Link made','',NULL,2);
INSERT INTO "events" VALUES(4,'2026-12-25 17:11:31.372277','API token made','tests',NULL,1);
INSERT INTO "events" VALUES(5,'2026-12-25 17:11:31.388525','API token made','tests',NULL,2);
INSERT INTO "events" VALUES(6,'2026-12-25 17:11:31.605706','Override','double: no mark → 1. Reason: Spoken test',1,2);
CREATE TABLE extensions (
	person_id INTEGER NOT NULL,
	assignment TEXT NOT NULL,
	extra_attempts INTEGER NOT NULL,
	reason TEXT NOT NULL,
	due DATETIME,
	CONSTRAINT pk_extensions PRIMARY KEY (person_id, assignment),
	CONSTRAINT fk_extensions_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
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
INSERT INTO "overrides" VALUES(2,'double',1.0,'Spoken test');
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
INSERT INTO "people" VALUES(1,'17396bec04fb05af284315ca','Zoë Müller','00123@example.edu','student',1,'','{}','00123',NULL);
INSERT INTO "people" VALUES(2,'d3c0cf224ded6958959b4ace','Bo','2@example.edu','student',1,'','{}','2',NULL);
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
INSERT INTO "results" VALUES(1,1,'current','2026-12-25 17:11:31.472187','7724ad8601df8df2','failed',4.0,3.0,NULL,'{}','{"schema":1,"problem":"double","problem_version":"7724ad8601df8df2","runtime":"native","verdict":"failed","score":3,"max_score":4,"message":null,"hint":null,"mistake":null,"line":null,"column":null,"output":"","tests":[]}');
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
INSERT INTO "submissions" VALUES(1,'5c3b33c050784b580b6309b100cf58f1',1,'double','2026-12-25 17:11:31.396213','graded',1,X'2320CEB2200020EDA080200D0A6D61726B65725F6F665F7A6F65203D2031');
INSERT INTO "submissions" VALUES(2,'0c1d1ad6c77df8849a36fa329aa6a7a2',2,'double','2026-12-25 17:11:31.475419','queued',1,X'70617373');
CREATE INDEX ix_credentials_person_id ON credentials (person_id);
CREATE INDEX ix_submissions_state ON submissions (state);
CREATE INDEX ix_submissions_person_id_received_at ON submissions (person_id, received_at);
CREATE INDEX ix_submissions_problem ON submissions (problem);
CREATE INDEX ix_results_submission_id ON results (submission_id);
CREATE UNIQUE INDEX one_result_of_each_standing ON results (submission_id, standing) WHERE standing <> 'replaced';
CREATE INDEX ix_events_person_id ON events (person_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('people',2);
INSERT INTO "sqlite_sequence" VALUES('submissions',2);
COMMIT;
