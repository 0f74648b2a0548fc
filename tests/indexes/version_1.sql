-- A store as version 1 of the schema wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE pairingd_documents (
	index_id BIGINT NOT NULL,
	position BIGINT NOT NULL,
	"key" BLOB NOT NULL,
	entries INTEGER NOT NULL,
	tag_counts BLOB NOT NULL,
	points BLOB NOT NULL,
	tags BLOB NOT NULL,
	PRIMARY KEY (index_id, position),
	CONSTRAINT pairingd_documents_key UNIQUE ("key")
);
INSERT INTO "pairingd_documents" VALUES(1,2,X'0000000000000001C3A900',2,X'00010002',X'70717273',X'616161616161616162626262626262626363636363636363');
CREATE TABLE pairingd_indexes (
	id INTEGER NOT NULL,
	tenant VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	deleted BOOLEAN NOT NULL,
	curve VARCHAR NOT NULL,
	point_group VARCHAR NOT NULL,
	pairing VARCHAR NOT NULL,
	gt_format VARCHAR NOT NULL,
	hash VARCHAR NOT NULL,
	prefix BLOB NOT NULL,
	tag_bytes INTEGER NOT NULL,
	documents BIGINT NOT NULL,
	entries BIGINT NOT NULL,
	position BIGINT NOT NULL,
	PRIMARY KEY (id),
	CONSTRAINT pairingd_indexes_name UNIQUE (tenant, name)
);
INSERT INTO "pairingd_indexes" VALUES(1,'alice','mail',0,'bls12-381','g2','optimal_ate','standard','sha256',X'0070',8,1,2,2);
INSERT INTO "pairingd_indexes" VALUES(2,'alice','deleted',1,'bls12-381','g2','optimal_ate','standard','sha256',X'',8,0,0,5);
CREATE TABLE pairingd_schema (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT pairingd_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "pairingd_schema" VALUES('1');
COMMIT;
