-- A campaign as format 1 stores it. Every release must open it whole, so it is never edited or made anew.
PRAGMA application_id = 1481921102;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE campaign (name TEXT NOT NULL, rules TEXT NOT NULL);
INSERT INTO "campaign" VALUES('vale','fields');
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,  -- What players know it by, so that they see no gap in the numbers.
    kind TEXT NOT NULL,
    visibility TEXT NOT NULL,
    revises INTEGER,  -- The roll that this grades anew, or whose story it otherwise goes on with.
    undoes INTEGER,
    body TEXT NOT NULL  -- JSON
);
INSERT INTO "entries" VALUES(1,'44c15219f44a5173','import','public',NULL,NULL,'{"kind":"import","summary":"Grendel (NPC), Hale and Ysolde join","told":"Hale and Ysolde join","who":["Grendel","Hale","Ysolde"],"visibility":"public","by":"GM","time":"2026-12-31T03:00:53Z","id":"44c15219f44a5173"}');
INSERT INTO "entries" VALUES(2,'37eec16a1d7ecb0f','roll','public',NULL,NULL,'{"kind":"roll","who":["Hale"],"visibility":"public","roll":{"request":{"text":"Wisdom (Food Craft: Fire Building)","who":"Hale"},"result":{"type":"fields","prepared":{"test":"Wisdom (Food Craft: Fire Building)","roller":{"names":["Hale"],"subject":"Wisdom (Food Craft: Fire Building)","claimed":"Wisdom by Hale (Food Craft: Fire Building)"},"seat":1,"score":{"source":"Wisdom","amount":15},"modifiers":[],"steps":[{"skills":"Fire Building","field":"Food Craft","field_bonus":1,"why":"Food Craft, which fits but does not hold Fire Building","specific":false,"archetypal":false}],"mojo":12,"rulings":{"firebuilding":"Food Craft"}},"test":"Wisdom (Food Craft: Fire Building)","who":"Hale","success":true,"kind":"general","steps":[{"field":"Food Craft","field_bonus":1,"target":16,"roll":3,"success":true,"bid":null,"spent":0}],"changes":[],"notes":[]},"faces":{"1 step 1":3},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"37eec16a1d7ecb0f"}');
INSERT INTO "entries" VALUES(3,'e4702918be39ca67','roll','public',NULL,NULL,'{"kind":"roll","who":["Hale"],"visibility":"public","roll":{"request":{"text":"Wisdom (Kite Flying)","who":"Hale","fits":{"Kite Flying":""}},"result":{"type":"fields","prepared":{"test":"Wisdom (Kite Flying)","roller":{"names":["Hale"],"subject":"Wisdom (Kite Flying)","claimed":"Wisdom by Hale (Kite Flying)"},"seat":1,"score":{"source":"Wisdom","amount":15},"modifiers":[],"steps":[{"skills":"Kite Flying","field":null,"field_bonus":0,"why":"Kite Flying: no field on the sheet fits","specific":false,"archetypal":false}],"mojo":12,"rulings":{"kiteflying hale":""},"notes":["No listed field fits Kite Flying. If the Guide says one does, write \"FIELD: Kite Flying\"."]},"test":"Wisdom (Kite Flying)","who":"Hale","success":false,"kind":null,"steps":[{"field":null,"field_bonus":0,"target":15,"roll":20,"success":false,"bid":null,"spent":0}],"changes":[],"notes":["No listed field fits Kite Flying. If the Guide says one does, write \"FIELD: Kite Flying\"."]},"faces":{"1 step 1":20},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"e4702918be39ca67"}');
INSERT INTO "entries" VALUES(4,'470d7956461d1f0c','roll','public',NULL,NULL,'{"kind":"roll","who":["Hale"],"visibility":"public","roll":{"request":{"text":"Strength","who":"Hale"},"result":{"type":"fields","prepared":{"test":"Strength","roller":{"names":["Hale"],"subject":"Strength","claimed":"Strength by Hale"},"seat":1,"score":{"source":"Strength","amount":14},"modifiers":[],"steps":[{"skills":"","field":null,"field_bonus":0,"why":"","specific":false,"archetypal":true}],"mojo":12},"test":"Strength","who":"Hale","success":false,"kind":null,"steps":[{"field":null,"field_bonus":0,"target":14,"roll":16,"success":false,"bid":null,"spent":0}],"changes":[],"notes":[]},"faces":{"1 step 1":16},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"470d7956461d1f0c"}');
CREATE TABLE involved (owner TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (owner, entry)) WITHOUT ROWID;
INSERT INTO "involved" VALUES('grendel',1);
INSERT INTO "involved" VALUES('hale',1);
INSERT INTO "involved" VALUES('hale',2);
INSERT INTO "involved" VALUES('hale',3);
INSERT INTO "involved" VALUES('hale',4);
INSERT INTO "involved" VALUES('ysolde',1);
CREATE TABLE papers (kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, id));
INSERT INTO "papers" VALUES('call','c1','{"id":"c1","text":"Intelligence (Cooking)","subject":"Intelligence (Cooking)","verdict":true,"responses":{"Hale":{"skill":"Weaponsmith","allowed":true},"Ysolde":{"skill":"Brewing"}}}');
CREATE TABLE state (
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    value TEXT,  -- JSON
    PRIMARY KEY (owner, key, entry)
) WITHOUT ROWID;
INSERT INTO "state" VALUES('','fit/firebuilding',2,'"Food Craft"');
INSERT INTO "state" VALUES('','fit/kiteflying hale',3,'""');
INSERT INTO "state" VALUES('grendel','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('grendel','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('grendel','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('grendel','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('grendel','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('grendel','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('grendel','age',1,'25');
INSERT INTO "state" VALUES('grendel','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('grendel','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('grendel','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('grendel','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('grendel','mojo',1,'12');
INSERT INTO "state" VALUES('grendel','name',1,'"Grendel"');
INSERT INTO "state" VALUES('grendel','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('grendel','npc',1,'true');
INSERT INTO "state" VALUES('hale','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('hale','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('hale','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('hale','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('hale','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('hale','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('hale','age',1,'25');
INSERT INTO "state" VALUES('hale','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('hale','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('hale','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('hale','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('hale','mojo',1,'12');
INSERT INTO "state" VALUES('hale','name',1,'"Hale"');
INSERT INTO "state" VALUES('hale','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('ysolde','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('ysolde','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('ysolde','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('ysolde','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('ysolde','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('ysolde','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('ysolde','age',1,'25');
INSERT INTO "state" VALUES('ysolde','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('ysolde','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('ysolde','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('ysolde','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('ysolde','mojo',1,'12');
INSERT INTO "state" VALUES('ysolde','name',1,'"Ysolde"');
INSERT INTO "state" VALUES('ysolde','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
CREATE INDEX revisions ON entries (revises) WHERE revises IS NOT NULL;
CREATE UNIQUE INDEX undoings ON entries (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX written ON state (entry);
CREATE INDEX roster ON state (key, owner, entry, value) WHERE key IN ('name', 'aliases', 'npc');
COMMIT;
