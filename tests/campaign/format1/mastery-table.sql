-- A campaign as format 1 stores it. Every release must open it whole, so it is never edited or made anew.
PRAGMA application_id = 1481921102;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE campaign (name TEXT NOT NULL, rules TEXT NOT NULL);
INSERT INTO "campaign" VALUES('vale','mastery');
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,  -- What players know it by, so that they see no gap in the numbers.
    kind TEXT NOT NULL,
    visibility TEXT NOT NULL,
    revises INTEGER,  -- The roll that this grades anew, or whose story it otherwise goes on with.
    undoes INTEGER,
    body TEXT NOT NULL  -- JSON
);
INSERT INTO "entries" VALUES(1,'83bee0a5e1fe0a56','import','public',NULL,NULL,'{"kind":"import","summary":"Grendel (NPC), Mara Tull and Odo join","told":"Mara Tull and Odo join","who":["Grendel","Mara Tull","Odo"],"visibility":"public","by":"GM","time":"2026-12-31T03:00:52Z","id":"83bee0a5e1fe0a56"}');
INSERT INTO "entries" VALUES(2,'f5e2c8427f597953','import','public',NULL,NULL,'{"kind":"import","summary":"ジャック joins","told":"ジャック joins","who":["ジャック"],"visibility":"public","by":"GM","time":"2026-12-31T03:00:53Z","id":"f5e2c8427f597953"}');
INSERT INTO "entries" VALUES(3,'a90881ef60bbe023','roll','public',NULL,NULL,'{"kind":"roll","who":["ジャック"],"visibility":"public","roll":{"request":{"text":"Stealth","who":"ジャック"},"result":{"type":"mastery","prepared":{"test":"Stealth","roller":{"names":["ジャック"],"subject":"Stealth","claimed":"Stealth by ジャック"},"seat":1,"rating":{"name":"Stealth","ml":44}},"test":"Stealth","who":"ジャック","ml":44,"index":4,"eml":44,"modifiers":[],"roll":12,"fated":null,"level":1,"outcome":"MS","secondary_rolls":[],"success_value":null,"diamonds":null,"changes":[],"notes":[],"stars":1},"faces":{"1 d100":12},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"a90881ef60bbe023"}');
INSERT INTO "entries" VALUES(4,'4de008bb8057de70','condition','public',NULL,NULL,'{"kind":"condition","summary":"Condition added: limp -5 for ジャック","told":"Condition added: limp -5 for ジャック","who":["ジャック"],"visibility":"public","by":"GM","time":"2026-12-31T03:00:53Z","id":"4de008bb8057de70"}');
INSERT INTO "entries" VALUES(5,'c19ad1e64efab93e','house','public',NULL,NULL,'{"kind":"house","summary":"House rules loaded: Ambush at the Ford","told":"House rules loaded: Ambush at the Ford","visibility":"public","by":"GM","time":"2026-12-31T03:00:53Z","id":"c19ad1e64efab93e"}');
INSERT INTO "entries" VALUES(6,'42a0c3d1fcf8fa11','roll','secret',NULL,NULL,'{"kind":"roll","who":["Mara Tull"],"roll":{"request":{"text":"Difficult Climb","who":"Mara"},"result":{"type":"mastery","prepared":{"test":"Difficult Climb","roller":{"names":["Mara Tull"],"subject":"Difficult Climb","claimed":"Difficult Climb by Mara"},"seat":1,"rating":{"name":"Climbing","ml":60},"rolls":[{"role":"1 SR Endurance","rating":{"name":"Endurance","ml":50},"spares":true}],"sv":true,"task":{"test":"Climbing SV (Endurance SR)","fatigue":"windedness","note":"Test once for each minute on the face.","table":{"1":"Enough for a steep face.","3":"Enough for a very steep face.","5":"Enough for a sheer face.","6":"Enough for a sheer face with few holds.","7":"Enough for a face with some overhangs.","8":"Enough for a face with many overhangs.","9":"Enough for a holdless face, though only with aid."},"below":"No progress, even on a face that is only steep."},"toil":{"kind":"windedness","personal":{"Mara Tull":5}},"notes":["Difficult Climb is Climbing SV (Endurance SR). Test once for each minute on the face."]},"test":"Difficult Climb","who":"Mara Tull","ml":60,"index":6,"eml":60,"modifiers":[],"roll":41,"fated":null,"level":1,"outcome":"MS","secondary_rolls":[{"skill":"Endurance","target":5,"roll":9,"success":false}],"success_value":6,"diamonds":2,"changes":[{"who":"Mara Tull","key":"fatigue/windedness","amount":5}],"notes":["Difficult Climb is Climbing SV (Endurance SR). Test once for each minute on the face.","Enough for a sheer face with few holds.","Mara Tull gains 5 windedness."],"stars":null},"faces":{"1 d100":41,"1 SR Endurance":9},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"42a0c3d1fcf8fa11"}');
INSERT INTO "entries" VALUES(7,'a2e58c8d14320bf0','rest','public',NULL,NULL,'{"kind":"rest","summary":"Ten minutes'' rest for ジャック, Mara Tull (fatigue 5 to 0) and Odo","told":"Ten minutes'' rest for ジャック, Mara Tull (fatigue 5 to 0) and Odo","who":["ジャック","Mara Tull","Odo"],"visibility":"public","by":"GM","time":"2026-12-31T03:00:53Z","id":"a2e58c8d14320bf0"}');
INSERT INTO "entries" VALUES(8,'04f531aea0173c4c','roll','public',NULL,NULL,'{"kind":"roll","who":["Odo"],"visibility":"public","roll":{"request":{"text":"Awareness","who":"Odo"},"result":{"type":"mastery","prepared":{"test":"Awareness","roller":{"names":["Odo"],"subject":"Awareness","claimed":"Awareness by Odo"},"seat":1,"rating":{"name":"Awareness","ml":40}},"test":"Awareness","who":"Odo","ml":40,"index":4,"eml":40,"modifiers":[],"roll":77,"fated":null,"level":0,"outcome":"MF","secondary_rolls":[],"success_value":null,"diamonds":null,"changes":[],"notes":[],"stars":0},"faces":{"1 d100":77},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"04f531aea0173c4c"}');
INSERT INTO "entries" VALUES(9,'4db0c81e2848f932','craft','public',NULL,NULL,'{"kind":"craft","who":["Mara Tull"],"visibility":"public","roll":{"request":{"text":"Fletching (Metalcraft)","who":"Mara","proxies":{"Metalcraft":"Odo"}},"result":{"type":"craft","tested":{"type":"mastery","prepared":{"test":"Fletching SV (Metalcraft by Odo)","roller":{"names":["Mara Tull"],"subject":"Fletching","claimed":"Fletching SV by Mara (Metalcraft by Odo)"},"seat":1,"rating":{"name":"Fletching","ml":70},"modifiers":[{"source":"Metalcraft","amount":10,"detail":", from Odo (ML 70, Index 7)"}],"sv":true},"test":"Fletching SV (Metalcraft by Odo)","who":"Mara Tull","ml":70,"index":7,"eml":80,"modifiers":[{"source":"Metalcraft","amount":10,"detail":", from Odo (ML 70, Index 7)"}],"roll":41,"fated":null,"level":1,"outcome":"MS","secondary_rolls":[],"success_value":7,"diamonds":3,"changes":[],"notes":[],"stars":null},"work":{"name":"Arrows","article":{"test":"Fletching (Metalcraft)","hours":20.0,"kind":"projectile","cost":2.0,"cap":2},"workshop":3,"repair":false,"bought_heads":true},"grade":"masterwork","pending":true,"faster":0,"workshop_rolls":[],"masterwork_successes":0,"quality":0,"modifier":0,"value":1,"hours":10.0,"days":1.0,"cost":4.0},"faces":{"1 d100":41},"sources":["real"],"order":{"name":"Arrows","article":{"test":"Fletching (Metalcraft)","hours":20.0,"kind":"projectile","cost":2.0,"cap":2},"workshop":3,"repair":false,"days":null}},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"4db0c81e2848f932"}');
INSERT INTO "entries" VALUES(10,'2bb16a5275521108','roll','public',NULL,NULL,'{"kind":"roll","who":["Mara Tull"],"visibility":"public","roll":{"request":{"text":"Stealth","who":"Mara"},"result":{"type":"mastery","prepared":{"test":"Stealth","roller":{"names":["Mara Tull"],"subject":"Stealth","claimed":"Stealth by Mara"},"seat":1,"rating":{"name":"Stealth","ml":60}},"test":"Stealth","who":"Mara Tull","ml":60,"index":6,"eml":60,"modifiers":[],"roll":91,"fated":null,"level":0,"outcome":"MF","secondary_rolls":[],"success_value":null,"diamonds":null,"changes":[],"notes":[],"stars":0},"faces":{"1 d100":91},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"2bb16a5275521108"}');
INSERT INTO "entries" VALUES(11,'4e15e832215b35c2','fate','public',10,NULL,'{"kind":"fate","summary":"On entry 10, Mara Tull calls on Fate (rolled 40 against 80, Critical Success) and may spend the point for 2 levels, or keep it for 1","told":"Mara Tull calls on Fate (rolled 40 against 80, Critical Success) and may spend the point for 2 levels, or keep it for 1","who":["Mara Tull"],"visibility":"public","roll":{"request":{"text":"Stealth","who":"Mara"},"result":{"type":"mastery","prepared":{"test":"Stealth","roller":{"names":["Mara Tull"],"subject":"Stealth","claimed":"Stealth by Mara"},"seat":1,"rating":{"name":"Stealth","ml":60}},"test":"Stealth","who":"Mara Tull","ml":60,"index":6,"eml":60,"modifiers":[],"roll":91,"fated":null,"level":0,"outcome":"MF","secondary_rolls":[],"success_value":null,"diamonds":null,"changes":[],"notes":[],"stars":0},"faces":{"1 d100":91},"sources":["real"],"fate_tests":{"1":{"target":80,"roll":40,"outcome":"CS","source":"general"}}},"dice":["real"],"revises":10,"by":"GM","time":"2026-12-31T03:00:53Z","id":"4e15e832215b35c2"}');
INSERT INTO "entries" VALUES(12,'c21306f5049715a4','roll','public',NULL,NULL,'{"kind":"roll","who":["Odo"],"visibility":"public","roll":{"request":{"text":"Climbing −5 ambush","who":"Odo"},"result":{"type":"mastery","prepared":{"test":"Climbing -5 ambush","roller":{"names":["Odo"],"subject":"Climbing","claimed":"Climbing by Odo -5 ambush"},"seat":1,"rating":{"name":"Climbing","ml":40},"modifiers":[{"source":"ambush","amount":-5}]},"test":"Climbing -5 ambush","who":"Odo","ml":40,"index":4,"eml":35,"modifiers":[{"source":"ambush","amount":-5}],"roll":33,"fated":null,"level":1,"outcome":"MS","secondary_rolls":[],"success_value":null,"diamonds":null,"changes":[],"notes":[],"stars":1},"faces":{"1 d100":33},"sources":["real"]},"dice":["real"],"by":"GM","time":"2026-12-31T03:00:53Z","id":"c21306f5049715a4"}');
INSERT INTO "entries" VALUES(13,'415320d723f52601','amend','secret',12,NULL,'{"kind":"amend","summary":"Amended entry 12","told":"Amended","who":["Odo"],"roll":{"request":{"text":"Climbing −5 ambush","who":"Odo"},"result":{"type":"mastery","prepared":{"test":"Climbing -5 ambush","roller":{"names":["Odo"],"subject":"Climbing","claimed":"Climbing by Odo -5 ambush"},"seat":1,"rating":{"name":"Climbing","ml":40},"modifiers":[{"source":"ambush","amount":-5}]},"test":"Climbing -5 ambush","who":"Odo","ml":40,"index":4,"eml":35,"modifiers":[{"source":"ambush","amount":-5}],"roll":33,"fated":null,"level":1,"outcome":"MS","secondary_rolls":[],"success_value":null,"diamonds":null,"changes":[],"notes":[],"stars":1},"faces":{"1 d100":33},"sources":["real"]},"dice":["real"],"revises":12,"by":"GM","time":"2026-12-31T03:00:53Z","id":"415320d723f52601"}');
INSERT INTO "entries" VALUES(14,'968503034faeb773','set','public',NULL,NULL,'{"kind":"set","summary":"Mara Tull: Stealth 66 (was 60)","told":"Mara Tull: Stealth 66 (was 60)","who":["Mara Tull"],"visibility":"public","by":"GM","time":"2026-12-31T03:00:53Z","id":"968503034faeb773"}');
CREATE TABLE involved (owner TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (owner, entry)) WITHOUT ROWID;
INSERT INTO "involved" VALUES('grendel',1);
INSERT INTO "involved" VALUES('jiyatsuku',2);
INSERT INTO "involved" VALUES('jiyatsuku',3);
INSERT INTO "involved" VALUES('jiyatsuku',4);
INSERT INTO "involved" VALUES('jiyatsuku',7);
INSERT INTO "involved" VALUES('maratull',1);
INSERT INTO "involved" VALUES('maratull',6);
INSERT INTO "involved" VALUES('maratull',7);
INSERT INTO "involved" VALUES('maratull',9);
INSERT INTO "involved" VALUES('maratull',10);
INSERT INTO "involved" VALUES('maratull',11);
INSERT INTO "involved" VALUES('maratull',14);
INSERT INTO "involved" VALUES('odo',1);
INSERT INTO "involved" VALUES('odo',7);
INSERT INTO "involved" VALUES('odo',8);
INSERT INTO "involved" VALUES('odo',12);
INSERT INTO "involved" VALUES('odo',13);
CREATE TABLE papers (kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, id));
INSERT INTO "papers" VALUES('seat','aaaa0001','{"id":"aaaa0001","token":"gm-token","role":"gm","buttons":["Metalcraft by Odo"]}');
INSERT INTO "papers" VALUES('seat','aaaa0002','{"id":"aaaa0002","token":"mara-token","role":"player","character":"Mara Tull","buttons":["Stealth -10 mud"]}');
INSERT INTO "papers" VALUES('seat','aaaa0003','{"id":"aaaa0003","token":"new-token","role":"applicant","character":"Wat","sheet":{"name":"Wat","skills":{"Stealth":35}}}');
INSERT INTO "papers" VALUES('call','c1','{"id":"c1","text":"Awareness","subject":"Awareness","verdict":false,"responses":{"Mara Tull":{},"Odo":{"entry":"04f531aea0173c4c"}}}');
CREATE TABLE state (
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    value TEXT,  -- JSON
    PRIMARY KEY (owner, key, entry)
) WITHOUT ROWID;
INSERT INTO "state" VALUES('','condition/limp/jiyatsuku',4,'{"name":"limp","amount":-5,"who":"ジャック"}');
INSERT INTO "state" VALUES('','house',5,'{"tasks":{"Ambush at the Ford":{"test":"Awareness"}}}');
INSERT INTO "state" VALUES('','workshop',9,'3');
INSERT INTO "state" VALUES('grendel','attributes/Aura',1,'10');
INSERT INTO "state" VALUES('grendel','attributes/Endurance',1,'10');
INSERT INTO "state" VALUES('grendel','fate/general',1,'1');
INSERT INTO "state" VALUES('grendel','name',1,'"Grendel"');
INSERT INTO "state" VALUES('grendel','npc',1,'true');
INSERT INTO "state" VALUES('grendel','skills/Awareness',1,'57');
INSERT INTO "state" VALUES('grendel','skills/Climbing',1,'57');
INSERT INTO "state" VALUES('grendel','skills/Metalcraft',1,'87');
INSERT INTO "state" VALUES('jiyatsuku','name',2,'"ジャック"');
INSERT INTO "state" VALUES('jiyatsuku','skills/Stealth',2,'44');
INSERT INTO "state" VALUES('maratull','attributes/Agility',1,'12');
INSERT INTO "state" VALUES('maratull','attributes/Aura',1,'12');
INSERT INTO "state" VALUES('maratull','attributes/Dexterity',1,'14');
INSERT INTO "state" VALUES('maratull','attributes/Endurance',1,'10');
INSERT INTO "state" VALUES('maratull','attributes/Perception',1,'12');
INSERT INTO "state" VALUES('maratull','attributes/Will',1,'10');
INSERT INTO "state" VALUES('maratull','fate/general',1,'2');
INSERT INTO "state" VALUES('maratull','fatigue/windedness',6,'5');
INSERT INTO "state" VALUES('maratull','fatigue/windedness',7,NULL);
INSERT INTO "state" VALUES('maratull','name',1,'"Mara Tull"');
INSERT INTO "state" VALUES('maratull','skills/Awareness',1,'50');
INSERT INTO "state" VALUES('maratull','skills/Climbing',1,'60');
INSERT INTO "state" VALUES('maratull','skills/Fletching',1,'70');
INSERT INTO "state" VALUES('maratull','skills/Stealth',1,'60');
INSERT INTO "state" VALUES('maratull','skills/Stealth',14,'66');
INSERT INTO "state" VALUES('odo','attributes/Aura',1,'10');
INSERT INTO "state" VALUES('odo','attributes/Dexterity',1,'10');
INSERT INTO "state" VALUES('odo','attributes/Endurance',1,'14');
INSERT INTO "state" VALUES('odo','fate/general',1,'1');
INSERT INTO "state" VALUES('odo','name',1,'"Odo"');
INSERT INTO "state" VALUES('odo','skills/Awareness',1,'40');
INSERT INTO "state" VALUES('odo','skills/Climbing',1,'40');
INSERT INTO "state" VALUES('odo','skills/Metalcraft',1,'70');
INSERT INTO "state" VALUES('odo','skills/Stealth',1,'30');
CREATE INDEX revisions ON entries (revises) WHERE revises IS NOT NULL;
CREATE UNIQUE INDEX undoings ON entries (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX written ON state (entry);
CREATE INDEX roster ON state (key, owner, entry, value) WHERE key IN ('name', 'aliases', 'npc');
COMMIT;
