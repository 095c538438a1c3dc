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
INSERT INTO "entries" VALUES(1,'89be5cf572b48cfc','import','public',NULL,NULL,'{"kind":"import","summary":"Grendel (NPC), Hale and Ysolde join","told":"Hale and Ysolde join","who":["Grendel","Hale","Ysolde"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"89be5cf572b48cfc"}');
INSERT INTO "entries" VALUES(2,'556263f6e6d361ea','house','public',NULL,NULL,'{"kind":"house","summary":"House rules loaded: Natural Science","told":"House rules loaded: Natural Science","visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"556263f6e6d361ea"}');
INSERT INTO "entries" VALUES(3,'5fd0bf2b8fd81230','condition','public',NULL,NULL,'{"kind":"condition","summary":"Condition added: wounded -1 for Hale","told":"Condition added: wounded -1 for Hale","who":["Hale"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"5fd0bf2b8fd81230"}');
INSERT INTO "entries" VALUES(4,'b67b29081eb3685a','roll','public',NULL,NULL,'{"kind":"roll","who":["Hale"],"visibility":"public","roll":{"request":{"text":"Strength (Weaponsmith, Brewing) very difficult","who":"Hale"},"result":{"type":"fields","prepared":{"test":"Strength (Weaponsmith, Brewing) very difficult","roller":{"names":["Hale"],"subject":"Strength (Weaponsmith, Brewing)","claimed":"Strength by Hale (Weaponsmith, Brewing) very difficult"},"seat":1,"score":{"source":"Strength","amount":14},"modifiers":[{"source":"Very Difficult","amount":-2},{"source":"wounded","amount":-1,"detail":" (condition)"}],"steps":[{"skills":"Weaponsmith","field":"War Craft","field_bonus":2,"why":"War Craft, which holds Weaponsmith","specific":true,"archetypal":true},{"skills":"Brewing","field":"Food Craft","field_bonus":1,"why":"Food Craft, which holds Brewing","specific":true,"archetypal":true}],"mojo":12},"test":"Strength (Weaponsmith, Brewing) very difficult","who":"Hale","success":false,"kind":null,"steps":[{"field":"War Craft","field_bonus":2,"target":13,"roll":15,"success":false,"bid":null,"spent":0}],"changes":[],"notes":[]},"faces":{"1 step 1":15},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T00:39:38Z","id":"b67b29081eb3685a"}');
INSERT INTO "entries" VALUES(5,'a160f268e7036c9b','bid','public',4,NULL,'{"kind":"bid","summary":"On entry 4, Hale bids 3 mojo, and wins, spending 2","told":"Hale bids 3 mojo, and wins, spending 2","who":["Hale"],"visibility":"public","roll":{"request":{"text":"Strength (Weaponsmith, Brewing) very difficult","who":"Hale"},"result":{"type":"fields","prepared":{"test":"Strength (Weaponsmith, Brewing) very difficult","roller":{"names":["Hale"],"subject":"Strength (Weaponsmith, Brewing)","claimed":"Strength by Hale (Weaponsmith, Brewing) very difficult"},"seat":1,"score":{"source":"Strength","amount":14},"modifiers":[{"source":"Very Difficult","amount":-2},{"source":"wounded","amount":-1,"detail":" (condition)"}],"steps":[{"skills":"Weaponsmith","field":"War Craft","field_bonus":2,"why":"War Craft, which holds Weaponsmith","specific":true,"archetypal":true},{"skills":"Brewing","field":"Food Craft","field_bonus":1,"why":"Food Craft, which holds Brewing","specific":true,"archetypal":true}],"mojo":12},"test":"Strength (Weaponsmith, Brewing) very difficult","who":"Hale","success":true,"kind":"specific","steps":[{"field":"War Craft","field_bonus":2,"target":13,"roll":15,"success":true,"bid":3,"spent":2},{"field":"Food Craft","field_bonus":1,"target":12,"roll":2,"success":true,"bid":null,"spent":0}],"changes":[{"who":"Hale","key":"mojo","amount":-2},{"who":"Hale","key":"experience","amount":50}],"notes":[]},"faces":{"1 step 1":15,"1 step 2":2},"sources":["real"],"choices":{"1 bid 1":3}},"dice":["real"],"revises":4,"by":"GM","time":"2026-12-31T00:39:38Z","id":"a160f268e7036c9b"}');
INSERT INTO "entries" VALUES(6,'9e559130789cf19c','roll','public',NULL,NULL,'{"kind":"roll","who":["Ysolde"],"visibility":"public","roll":{"request":{"text":"Wisdom (Food Craft: Fire Building, Agility minor)","who":"Ysolde"},"result":{"type":"fields","prepared":{"test":"Wisdom (Food Craft: Fire Building, Agility minor)","roller":{"names":["Ysolde"],"subject":"Wisdom (Food Craft: Fire Building)","claimed":"Wisdom by Ysolde (Food Craft: Fire Building, Agility minor)"},"seat":1,"score":{"source":"Wisdom","amount":15},"modifiers":[{"source":"Agility","amount":0,"detail":" 9, as minor"}],"steps":[{"skills":"Fire Building","field":"Food Craft","field_bonus":1,"why":"Food Craft, which fits but does not hold Fire Building","specific":false,"archetypal":false}],"mojo":12,"rulings":{"firebuilding":"Food Craft"}},"test":"Wisdom (Food Craft: Fire Building, Agility minor)","who":"Ysolde","success":false,"kind":null,"steps":[{"field":"Food Craft","field_bonus":1,"target":16,"roll":17,"success":false,"bid":null,"spent":0}],"changes":[],"notes":[]},"faces":{"1 step 1":17},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T00:39:38Z","id":"9e559130789cf19c"}');
INSERT INTO "entries" VALUES(7,'08cb71e2cb34c379','amend','public',6,NULL,'{"kind":"amend","summary":"Amended entry 6 (it was: Failure · 1 short)","told":"Amended","who":["Ysolde"],"visibility":"public","roll":{"request":{"text":"Wisdom (Fire Building) easy","who":"Ysolde","fits":{"firebuilding":"Food Craft"}},"result":{"type":"fields","prepared":{"test":"Wisdom (Fire Building) easy","roller":{"names":["Ysolde"],"subject":"Wisdom (Fire Building)","claimed":"Wisdom by Ysolde (Fire Building) easy"},"seat":1,"score":{"source":"Wisdom","amount":15},"modifiers":[{"source":"Easy","amount":2}],"steps":[{"skills":"Fire Building","field":"Food Craft","field_bonus":1,"why":"Food Craft, which fits but does not hold Fire Building","specific":false,"archetypal":false}],"mojo":12,"rulings":{"firebuilding":"Food Craft"}},"test":"Wisdom (Fire Building) easy","who":"Ysolde","success":true,"kind":"general","steps":[{"field":"Food Craft","field_bonus":1,"target":18,"roll":17,"success":true,"bid":null,"spent":0}],"changes":[],"notes":[]},"faces":{"1 step 1":17},"sources":["real"]},"dice":["real"],"revises":6,"by":"GM","time":"2026-12-31T00:39:38Z","id":"08cb71e2cb34c379"}');
INSERT INTO "entries" VALUES(8,'6158514aa26e173a','roll','public',NULL,NULL,'{"kind":"roll","who":["Ysolde","Grendel"],"visibility":"public","roll":{"request":{"text":"Agility by Ysolde vs Perception by Grendel"},"result":{"type":"fields contest","test":"Agility by Ysolde vs Perception by Grendel","sides":[{"type":"fields","prepared":{"test":"Agility","roller":{"names":["Ysolde"],"subject":"Agility","claimed":"Agility by Ysolde"},"seat":1,"score":{"source":"Agility","amount":9},"modifiers":[],"steps":[{"skills":"","field":null,"field_bonus":0,"why":"","specific":false,"archetypal":false}],"mojo":12},"test":"Agility","who":"Ysolde","success":true,"kind":"general","steps":[{"field":null,"field_bonus":0,"target":9,"roll":3,"success":true,"bid":null,"spent":0}],"changes":[],"notes":[]},{"type":"fields","prepared":{"test":"Perception","roller":{"names":["Grendel"],"subject":"Perception","claimed":"Perception by Grendel","npc":true},"seat":2,"score":{"source":"Perception","amount":4,"detail":" (base +4, Charisma -1, Wisdom +1)"},"modifiers":[],"steps":[{"skills":"","field":null,"field_bonus":0,"why":"","specific":false,"archetypal":false}],"mojo":12},"test":"Perception","who":"Grendel","success":false,"kind":null,"steps":[{"field":null,"field_bonus":0,"target":4,"roll":19,"success":false,"bid":null,"spent":0}],"changes":[],"notes":[]}],"winner":"first","stars":0},"faces":{"1 step 1":3,"2 step 1":19},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T00:39:38Z","id":"6158514aa26e173a"}');
INSERT INTO "entries" VALUES(9,'b4431848caac39ae','roll','secret',NULL,NULL,'{"kind":"roll","who":["Hale"],"roll":{"request":{"text":"Learning","who":"Hale"},"result":{"type":"fields","prepared":{"test":"Learning","roller":{"names":["Hale"],"subject":"Learning","claimed":"Learning by Hale"},"seat":1,"score":{"source":"Learning","amount":4,"detail":" (base +4)"},"modifiers":[{"source":"wounded","amount":-1,"detail":" (condition)"}],"steps":[{"skills":"","field":null,"field_bonus":0,"why":"","specific":false,"archetypal":false}],"mojo":10},"test":"Learning","who":"Hale","success":false,"kind":null,"steps":[{"field":null,"field_bonus":0,"target":3,"roll":5,"success":false,"bid":null,"spent":0}],"changes":[],"notes":[]},"faces":{"1 step 1":5},"sources":["seeded"]},"dice":["seeded"],"by":"GM","time":"2026-12-31T00:39:38Z","id":"b4431848caac39ae"}');
INSERT INTO "entries" VALUES(10,'5f49241840c5fd3c','award','public',NULL,NULL,'{"kind":"award","summary":"Hale gets +1000 experience, now 1050; Ysolde gets +1000 experience, now 1000","told":"Hale gets +1000 experience, now 1050; Ysolde gets +1000 experience, now 1000","who":["Hale","Ysolde"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"5f49241840c5fd3c"}');
INSERT INTO "entries" VALUES(11,'7470b177a511b9d5','award','public',NULL,NULL,'{"kind":"award","summary":"Ysolde gets level 2 and +12 mojo, now 24","told":"Ysolde gets level 2 and +12 mojo, now 24","who":["Ysolde"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"7470b177a511b9d5"}');
INSERT INTO "entries" VALUES(12,'e06a257b7894dd4e','buy','public',NULL,NULL,'{"kind":"buy","summary":"Ysolde buys Language Science: Elvish for 11 mojo, leaving 13","told":"Ysolde buys Language Science: Elvish for 11 mojo, leaving 13","who":["Ysolde"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"e06a257b7894dd4e"}');
INSERT INTO "entries" VALUES(13,'a0304f9aabd41904','move','public',NULL,NULL,'{"kind":"move","summary":"Ysolde moves Hillish to Language Science","told":"Ysolde moves Hillish to Language Science","who":["Ysolde"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"a0304f9aabd41904"}');
INSERT INTO "entries" VALUES(14,'a7548aed84031e2e','set','public',NULL,NULL,'{"kind":"set","summary":"Hale: Wisdom 16 (was 15)","told":"Hale: Wisdom 16 (was 15)","who":["Hale"],"visibility":"public","by":"GM","time":"2026-12-31T00:39:38Z","id":"a7548aed84031e2e"}');
INSERT INTO "entries" VALUES(15,'40189eab3a6fb7a5','remove','secret',NULL,NULL,'{"kind":"remove","summary":"Grendel leaves","who":["Grendel"],"by":"GM","time":"2026-12-31T00:39:39Z","id":"40189eab3a6fb7a5"}');
INSERT INTO "entries" VALUES(16,'48da024a6863d44d','undo','secret',NULL,15,'{"kind":"undo","summary":"Undid entry 15: Grendel leaves","told":"Undone: ","who":["Grendel"],"undoes":15,"by":"GM","time":"2026-12-31T00:39:39Z","id":"48da024a6863d44d"}');
CREATE TABLE involved (owner TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (owner, entry)) WITHOUT ROWID;
INSERT INTO "involved" VALUES('grendel',1);
INSERT INTO "involved" VALUES('grendel',8);
INSERT INTO "involved" VALUES('grendel',15);
INSERT INTO "involved" VALUES('grendel',16);
INSERT INTO "involved" VALUES('hale',1);
INSERT INTO "involved" VALUES('hale',3);
INSERT INTO "involved" VALUES('hale',4);
INSERT INTO "involved" VALUES('hale',5);
INSERT INTO "involved" VALUES('hale',9);
INSERT INTO "involved" VALUES('hale',10);
INSERT INTO "involved" VALUES('hale',14);
INSERT INTO "involved" VALUES('ysolde',1);
INSERT INTO "involved" VALUES('ysolde',6);
INSERT INTO "involved" VALUES('ysolde',7);
INSERT INTO "involved" VALUES('ysolde',8);
INSERT INTO "involved" VALUES('ysolde',10);
INSERT INTO "involved" VALUES('ysolde',11);
INSERT INTO "involved" VALUES('ysolde',12);
INSERT INTO "involved" VALUES('ysolde',13);
CREATE TABLE papers (kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, id));
CREATE TABLE state (
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    value TEXT,  -- JSON
    PRIMARY KEY (owner, key, entry)
) WITHOUT ROWID;
INSERT INTO "state" VALUES('','condition/wounded/hale',3,'{"name":"wounded","amount":-1,"who":"Hale"}');
INSERT INTO "state" VALUES('','fit/firebuilding',6,'"Food Craft"');
INSERT INTO "state" VALUES('','house',2,'{"fields":{"Natural Science":{"archetypes":["Warrior"]}}}');
INSERT INTO "state" VALUES('grendel','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('grendel','abilities/Agility',15,NULL);
INSERT INTO "state" VALUES('grendel','abilities/Agility',16,'9');
INSERT INTO "state" VALUES('grendel','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('grendel','abilities/Charisma',15,NULL);
INSERT INTO "state" VALUES('grendel','abilities/Charisma',16,'8');
INSERT INTO "state" VALUES('grendel','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('grendel','abilities/Endurance',15,NULL);
INSERT INTO "state" VALUES('grendel','abilities/Endurance',16,'12');
INSERT INTO "state" VALUES('grendel','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('grendel','abilities/Intelligence',15,NULL);
INSERT INTO "state" VALUES('grendel','abilities/Intelligence',16,'10');
INSERT INTO "state" VALUES('grendel','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('grendel','abilities/Strength',15,NULL);
INSERT INTO "state" VALUES('grendel','abilities/Strength',16,'14');
INSERT INTO "state" VALUES('grendel','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('grendel','abilities/Wisdom',15,NULL);
INSERT INTO "state" VALUES('grendel','abilities/Wisdom',16,'15');
INSERT INTO "state" VALUES('grendel','age',1,'25');
INSERT INTO "state" VALUES('grendel','age',15,NULL);
INSERT INTO "state" VALUES('grendel','age',16,'25');
INSERT INTO "state" VALUES('grendel','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('grendel','archetype',15,NULL);
INSERT INTO "state" VALUES('grendel','archetype',16,'"Warrior"');
INSERT INTO "state" VALUES('grendel','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('grendel','fields/Food Craft',15,NULL);
INSERT INTO "state" VALUES('grendel','fields/Food Craft',16,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('grendel','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('grendel','fields/Hill Culture',15,NULL);
INSERT INTO "state" VALUES('grendel','fields/Hill Culture',16,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('grendel','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('grendel','fields/War Craft',15,NULL);
INSERT INTO "state" VALUES('grendel','fields/War Craft',16,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('grendel','mojo',1,'12');
INSERT INTO "state" VALUES('grendel','mojo',15,NULL);
INSERT INTO "state" VALUES('grendel','mojo',16,'12');
INSERT INTO "state" VALUES('grendel','name',1,'"Grendel"');
INSERT INTO "state" VALUES('grendel','name',15,NULL);
INSERT INTO "state" VALUES('grendel','name',16,'"Grendel"');
INSERT INTO "state" VALUES('grendel','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('grendel','native',15,NULL);
INSERT INTO "state" VALUES('grendel','native',16,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('grendel','npc',1,'true');
INSERT INTO "state" VALUES('grendel','npc',15,NULL);
INSERT INTO "state" VALUES('grendel','npc',16,'true');
INSERT INTO "state" VALUES('hale','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('hale','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('hale','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('hale','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('hale','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('hale','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('hale','abilities/Wisdom',14,'16');
INSERT INTO "state" VALUES('hale','age',1,'25');
INSERT INTO "state" VALUES('hale','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('hale','experience',5,'50');
INSERT INTO "state" VALUES('hale','experience',10,'1050');
INSERT INTO "state" VALUES('hale','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('hale','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('hale','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('hale','mojo',1,'12');
INSERT INTO "state" VALUES('hale','mojo',5,'10');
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
INSERT INTO "state" VALUES('ysolde','bought',12,'["Language Science: Elvish"]');
INSERT INTO "state" VALUES('ysolde','experience',10,'1000');
INSERT INTO "state" VALUES('ysolde','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('ysolde','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('ysolde','fields/Hill Culture',13,'{"bonus":2,"skills":["Clan Etiquette"]}');
INSERT INTO "state" VALUES('ysolde','fields/Language Science',12,'{"bonus":1,"skills":["Elvish"]}');
INSERT INTO "state" VALUES('ysolde','fields/Language Science',13,'{"bonus":1,"skills":["Elvish","Hillish"]}');
INSERT INTO "state" VALUES('ysolde','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('ysolde','levels/Thief',11,'1');
INSERT INTO "state" VALUES('ysolde','levels/Warrior',11,'1');
INSERT INTO "state" VALUES('ysolde','mojo',1,'12');
INSERT INTO "state" VALUES('ysolde','mojo',11,'24');
INSERT INTO "state" VALUES('ysolde','mojo',12,'13');
INSERT INTO "state" VALUES('ysolde','name',1,'"Ysolde"');
INSERT INTO "state" VALUES('ysolde','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
CREATE INDEX revisions ON entries (revises) WHERE revises IS NOT NULL;
CREATE UNIQUE INDEX undoings ON entries (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX written ON state (entry);
CREATE INDEX roster ON state (key, owner, entry, value) WHERE key IN ('name', 'aliases', 'npc');
COMMIT;
