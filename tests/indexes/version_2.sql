-- A store as version 2 of the schema wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE pairingd_index_documents (
	id INTEGER NOT NULL,
	index_id BIGINT NOT NULL,
	position BIGINT NOT NULL,
	"key" BLOB NOT NULL,
	fingerprint BIGINT NOT NULL,
	entries INTEGER NOT NULL,
	head_checksum BIGINT NOT NULL,
	content_checksum BIGINT NOT NULL,
	tag_counts BLOB NOT NULL,
	points BLOB NOT NULL,
	tags BLOB NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "pairingd_index_documents" VALUES(1,1,2,X'0000000000000001C3A900',2084440763667329679,2,3779352439,977083211,X'00010002',X'70717273',X'616161616161616162626262626262626363636363636363');
CREATE TABLE pairingd_index_positions (
	index_id BIGINT NOT NULL,
	block BIGINT NOT NULL,
	bits BLOB NOT NULL,
	checksum BIGINT NOT NULL,
	PRIMARY KEY (index_id, block)
);
INSERT INTO "pairingd_index_positions" VALUES(1,0,X'0400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000',2628969364);
CREATE TABLE pairingd_index_revisions (
	index_id BIGINT NOT NULL,
	revision BIGINT NOT NULL,
	stamp BIGINT NOT NULL,
	position BIGINT NOT NULL,
	PRIMARY KEY (index_id, revision)
);
INSERT INTO "pairingd_index_revisions" VALUES(1,1,4024089705880541916,2);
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
	position BIGINT NOT NULL, bytes BIGINT DEFAULT '0' NOT NULL, replaced BIGINT DEFAULT '0' NOT NULL, revision BIGINT DEFAULT '0' NOT NULL, stamp BIGINT DEFAULT '0' NOT NULL, fingerprint BIGINT DEFAULT '0' NOT NULL, settings_checksum BIGINT DEFAULT '0' NOT NULL, checksum BIGINT DEFAULT '0' NOT NULL,
	PRIMARY KEY (id),
	CONSTRAINT pairingd_indexes_name UNIQUE (tenant, name)
);
INSERT INTO "pairingd_indexes" VALUES(1,'alice','mail',0,'bls12-381','g2','optimal_ate','standard','sha256',X'0070',8,1,2,2,166,0,1,4024089705880541916,-1652189538311380239,3486444740,490289247);
INSERT INTO "pairingd_indexes" VALUES(2,'alice','deleted',1,'bls12-381','g2','optimal_ate','standard','sha256',X'',8,0,0,5,0,0,0,0,4320339948109794880,1266186873,1747245897);
CREATE TABLE pairingd_schema (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT pairingd_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "pairingd_schema" VALUES('2');
CREATE INDEX pairingd_indexes_fingerprint ON pairingd_indexes (fingerprint);
CREATE INDEX pairingd_index_documents_position ON pairingd_index_documents (index_id, position);
CREATE INDEX pairingd_index_documents_key ON pairingd_index_documents ("key");
CREATE INDEX pairingd_index_documents_fingerprint ON pairingd_index_documents (fingerprint);
COMMIT;
