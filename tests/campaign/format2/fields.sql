-- A campaign as format 2 stores it. Every release must open it whole, so it is never edited or made anew.
PRAGMA application_id = 1481921102;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE calls (id TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO "calls" VALUES('bebaa842ec7d7496','{"id":"bebaa842ec7d7496","saved":{"request":{"text":"Endurance"}},"subject":"Endurance","responses":{"f8891595c639":{},"81e9812f89c9":{}}}');
CREATE TABLE campaign (name TEXT NOT NULL, rules TEXT NOT NULL, stamp TEXT NOT NULL, stamp_before TEXT NOT NULL);
INSERT INTO "campaign" VALUES('vale','fields','stamp:2e6bebc8d95a7bf2','c2583595aa50b9dc');
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,  -- What players know it by, so that they see no gap in the numbers.
    kind TEXT NOT NULL,
    root INTEGER,  -- For a roll and all that revises it, the roll's number.
    round INTEGER REFERENCES rounds,
    track TEXT,
    tester TEXT,  -- Who made a test on a track, what it added, and how much harder it made the next.
    progress INTEGER,
    setbacks INTEGER,
    own_sight INTEGER NOT NULL,  -- 0 nothing, 1 the verdict, 2 all: for the players of its characters,
    other_sight INTEGER NOT NULL,  -- and for the rest.
    undone INTEGER NOT NULL,
    amended INTEGER NOT NULL,  -- A later amendment takes its place.
    current INTEGER NOT NULL,  -- It is its roll as that now is.
    waits INTEGER NOT NULL,  -- For a choice.
    body TEXT NOT NULL
);
INSERT INTO "entries" VALUES(1,'75b08efbf6b29993','import',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"import","summary":"Grendel (NPC), Hale and Ysolde join","told":"Hale and Ysolde join","cast":{"Grendel":"48a61a29c069","Hale":"f8891595c639","Ysolde":"81e9812f89c9"},"visibility":"public","by":"GM","time":"2026-12-31T03:56:30Z"}');
INSERT INTO "entries" VALUES(2,'c67d449ff08d6f6d','roll',2,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"roll","cast":{"Hale":"f8891595c639"},"visibility":"public","roll":{"request":{"text":"Wisdom (Weaponsmith)","who":"Hale"},"sides":[{"testers":["f8891595c639"]}],"faces":{"1 step 1":18},"prepared_as":"test 2","prepared":{"test":"Wisdom (Weaponsmith)","roller":{"names":["Hale"],"subject":"Wisdom (Weaponsmith)","claimed":"Wisdom by Hale (Weaponsmith)"},"seat":1,"steps":[{"skills":"Weaponsmith","efforts":[{"who":"Hale","score":{"source":"Wisdom","amount":15},"field":"War Craft","field_bonus":2,"why":"War Craft, which holds Weaponsmith","specific":true,"archetypal":true}]}],"experience_a_mojo":25,"retry":{"text":"Wisdom [retry 1] (Weaponsmith)","who":"Hale"}},"json":{"test":"Wisdom (Weaponsmith)","who":"Hale","task":null,"success":false,"kind":null,"steps":[{"who":"Hale","field":"War Craft","field_bonus":2,"target":17,"roll":18,"success":false,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Hale · Wisdom (Weaponsmith)","headline":"Failure · 1 short","tone":"bad","lines":[{"amount":"15","text":"Wisdom"},{"amount":"+2","text":"War Craft, which holds Weaponsmith"},{"amount":"17","text":"target · rolled 18 · an 85% chance","total":true}],"notes":["Hale can bid mojo on this roll: 1 would make it a success."],"remedies":[{"label":"Try again","request":{"text":"Wisdom [retry 1] (Weaponsmith)","who":"Hale"}}]},"verdict":{"title":"Hale · Wisdom (Weaponsmith)","headline":"Failure","tone":"bad"}},"dice":["real"],"by":"GM","time":"2026-12-31T03:56:30Z"}');
INSERT INTO "entries" VALUES(3,'8fadec794c9e0db2','bid',2,NULL,NULL,NULL,NULL,NULL,2,2,0,0,1,0,'{"kind":"bid","summary":"On entry 2, Hale bids 1 mojo, and wins, spending 1","told":"Hale bids 1 mojo, and wins, spending 1","cast":{"Hale":"f8891595c639"},"visibility":"public","roll":{"request":{"text":"Wisdom (Weaponsmith)","who":"Hale"},"sides":[{"testers":["f8891595c639"]}],"faces":{"1 step 1":18},"prepared_as":"test 2","prepared":{"test":"Wisdom (Weaponsmith)","roller":{"names":["Hale"],"subject":"Wisdom (Weaponsmith)","claimed":"Wisdom by Hale (Weaponsmith)"},"seat":1,"steps":[{"skills":"Weaponsmith","efforts":[{"who":"Hale","score":{"source":"Wisdom","amount":15},"field":"War Craft","field_bonus":2,"why":"War Craft, which holds Weaponsmith","specific":true,"archetypal":true}]}],"experience_a_mojo":25,"retry":{"text":"Wisdom [retry 1] (Weaponsmith)","who":"Hale"}},"json":{"test":"Wisdom (Weaponsmith)","who":"Hale","task":null,"success":true,"kind":"specific","steps":[{"who":"Hale","field":"War Craft","field_bonus":2,"target":17,"roll":18,"success":true,"bid":1,"bidder":"Hale","spent":1}],"changes":[{"who":"Hale","key":"mojo","amount":-1},{"who":"Hale","key":"experience","amount":25}],"notes":[]},"explanation":{"title":"Hale · Wisdom (Weaponsmith)","headline":"Specific Success","tone":"good","lines":[{"amount":"15","text":"Wisdom"},{"amount":"+2","text":"War Craft, which holds Weaponsmith"},{"amount":"17","text":"target · rolled 18 · an 85% chance","total":true},{"amount":"","text":"A bid of 1 makes up the shortfall, for 1 mojo"}],"notes":["A specific success is done with understanding, or made to last."]},"verdict":{"title":"Hale · Wisdom (Weaponsmith)","headline":"Specific Success","tone":"good"},"choices":{"1 bid 1":1,"1 bidder 1":0},"changes":[{"shelf":"sheet","owner":"f8891595c639","key":"mojo","amount":-1},{"shelf":"sheet","owner":"f8891595c639","key":"experience","amount":25}]},"dice":["real"],"actor":"f8891595c639","final":true,"wraps_up":true,"by":"GM","time":"2026-12-31T03:56:30Z"}');
INSERT INTO "entries" VALUES(4,'c2f989d5db6a2901','roll',4,NULL,NULL,NULL,NULL,NULL,2,2,0,0,1,0,'{"kind":"roll","cast":{"Ysolde":"81e9812f89c9","Hale":"f8891595c639"},"visibility":"public","roll":{"request":{"text":"Wisdom (Brewing, Weaponsmith by Hale)","who":"Ysolde"},"sides":[{"testers":["81e9812f89c9"],"friends":["f8891595c639"]}],"faces":{"1 step 1":3,"1 step 2":4},"prepared_as":"test 2","prepared":{"test":"Wisdom (Brewing, Weaponsmith by Hale)","roller":{"names":["Ysolde"],"subject":"Wisdom (Brewing, Weaponsmith)","claimed":"Wisdom by Ysolde (Brewing, Weaponsmith by Hale)","friends":["Hale"]},"seat":1,"steps":[{"skills":"Brewing","efforts":[{"who":"Ysolde","score":{"source":"Wisdom","amount":15},"field":"Food Craft","field_bonus":1,"why":"Food Craft, which holds Brewing","specific":true}]},{"skills":"Weaponsmith","efforts":[{"who":"Hale","score":{"source":"Wisdom","amount":15},"field":"War Craft","field_bonus":2,"why":"War Craft, which holds Weaponsmith","specific":true,"archetypal":true}]}],"experience_a_mojo":25,"retry":{"text":"Wisdom [retry 1] (Brewing, Weaponsmith by Hale)","who":"Ysolde"}},"json":{"test":"Wisdom (Brewing, Weaponsmith by Hale)","who":"Ysolde","task":null,"success":true,"kind":"specific","steps":[{"who":"Ysolde","field":"Food Craft","field_bonus":1,"target":16,"roll":3,"success":true,"bid":null,"bidder":null,"spent":0},{"who":"Hale","field":"War Craft","field_bonus":2,"target":17,"roll":4,"success":true,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Ysolde · Wisdom (Brewing, Weaponsmith by Hale)","headline":"Specific Success","tone":"good","parts":[{"title":"Step 1 of 2: Brewing · success","lines":[{"amount":"15","text":"Wisdom"},{"amount":"+1","text":"Food Craft, which holds Brewing"},{"amount":"16","text":"target · rolled 3 · an 80% chance","total":true}]},{"title":"Step 2 of 2: Weaponsmith, by Hale · success","lines":[{"amount":"15","text":"Wisdom"},{"amount":"+2","text":"War Craft, which holds Weaponsmith"},{"amount":"17","text":"target · rolled 4 · an 85% chance","total":true}]}],"notes":["A specific success is done with understanding, or made to last."]},"verdict":{"title":"Ysolde · Wisdom (Brewing, Weaponsmith)","headline":"Specific Success","tone":"good"}},"dice":["real"],"by":"GM","time":"2026-12-31T03:56:30Z"}');
INSERT INTO "entries" VALUES(5,'0f44c8bf02c114cb','roll',5,5,NULL,NULL,NULL,NULL,2,2,0,0,1,0,'{"kind":"roll","cast":{"Hale":"f8891595c639"},"visibility":"public","roll":{"request":{"text":"Strength","who":"Hale"},"sides":[{"testers":["f8891595c639"]}],"faces":{"1 step 1":5},"prepared_as":"test 2","prepared":{"test":"Strength","roller":{"names":["Hale"],"subject":"Strength","claimed":"Strength by Hale"},"seat":1,"steps":[{"skills":"","efforts":[{"who":"Hale","score":{"source":"Strength","amount":14},"archetypal":true}]}],"experience_a_mojo":25,"retry":{"text":"Strength [retry 1]","who":"Hale"}},"json":{"test":"Strength","who":"Hale","task":null,"success":true,"kind":"general","steps":[{"who":"Hale","field":null,"field_bonus":0,"target":14,"roll":5,"success":true,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Hale · Strength","headline":"General Success","tone":"good","lines":[{"amount":"14","text":"Strength"},{"amount":"14","text":"target · rolled 5 · a 70% chance","total":true}],"notes":["A general success works, but brings no deeper grasp."]},"verdict":{"title":"Hale · Strength","headline":"General Success","tone":"good"}},"dice":["seeded"],"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(6,'4070afdfbbb043a0','roll',6,5,NULL,NULL,NULL,NULL,2,2,0,0,1,0,'{"kind":"roll","cast":{"Ysolde":"81e9812f89c9"},"visibility":"public","roll":{"request":{"text":"Strength","who":"Ysolde"},"sides":[{"testers":["81e9812f89c9"]}],"faces":{"1 step 1":19},"prepared_as":"test 2","prepared":{"test":"Strength","roller":{"names":["Ysolde"],"subject":"Strength","claimed":"Strength by Ysolde"},"seat":1,"steps":[{"skills":"","efforts":[{"who":"Ysolde","score":{"source":"Strength","amount":14},"archetypal":true}]}],"experience_a_mojo":25,"retry":{"text":"Strength [retry 1]","who":"Ysolde"}},"json":{"test":"Strength","who":"Ysolde","task":null,"success":false,"kind":null,"steps":[{"who":"Ysolde","field":null,"field_bonus":0,"target":14,"roll":19,"success":false,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Ysolde · Strength","headline":"Failure · 5 short","tone":"bad","lines":[{"amount":"14","text":"Strength"},{"amount":"14","text":"target · rolled 19 · a 70% chance","total":true}],"notes":["Ysolde can bid mojo on this roll: 5 would make it a success."],"remedies":[{"label":"Try again","request":{"text":"Strength [retry 1]","who":"Ysolde"}}]},"verdict":{"title":"Ysolde · Strength","headline":"Failure","tone":"bad"}},"dice":["seeded"],"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(7,'3cbcd3ee3a74a126','roll',7,NULL,NULL,NULL,NULL,NULL,2,2,0,0,1,0,'{"kind":"roll","cast":{"Hale":"f8891595c639","Ysolde":"81e9812f89c9"},"visibility":"public","roll":{"request":{"text":"Wisdom (Brewing) by Hale & Ysolde"},"sides":[{"testers":["f8891595c639","81e9812f89c9"]}],"faces":{"1 step 1":2},"prepared_as":"test 2","prepared":{"test":"Wisdom by Hale & Ysolde (Brewing)","roller":{"names":["Hale","Ysolde"],"subject":"Wisdom (Brewing)","claimed":"Wisdom by Hale & Ysolde (Brewing)"},"seat":1,"steps":[{"skills":"Brewing","efforts":[{"who":"Hale","score":{"source":"Wisdom","amount":15},"field":"Food Craft","field_bonus":1,"why":"Food Craft, which holds Brewing","specific":true},{"who":"Ysolde","score":{"source":"Wisdom","amount":15},"field":"Food Craft","field_bonus":1,"why":"Food Craft, which holds Brewing","specific":true}]}],"experience_a_mojo":25,"retry":{"text":"Wisdom [retry 1] by Hale & Ysolde (Brewing)"}},"json":{"test":"Wisdom by Hale & Ysolde (Brewing)","who":"Hale & Ysolde","task":null,"success":true,"kind":"specific","steps":[{"who":"Hale & Ysolde","field":null,"field_bonus":0,"target":17,"roll":2,"success":true,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Wisdom by Hale & Ysolde (Brewing)","headline":"Specific Success","tone":"good","lines":[{"amount":"16","text":"Hale: 15 Wisdom; +1 Food Craft, which holds Brewing"},{"amount":"16","text":"Ysolde: 15 Wisdom; +1 Food Craft, which holds Brewing"},{"amount":"16","text":"the median","total":true},{"amount":"+1","text":"for 2 working together"},{"amount":"17","text":"target · rolled 2 · an 85% chance","total":true}],"notes":["A specific success is done with understanding, or made to last."]},"verdict":{"title":"Hale & Ysolde · Wisdom (Brewing)","headline":"Specific Success","tone":"good"}},"dice":["seeded"],"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(8,'fb8e832f7ed31742','award',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"award","summary":"Hale gets +1,000 experience, now 1,025 (ford); Ysolde gets +1,000 experience, now 1,000 (ford)","told":"Hale gets +1,000 experience (ford); Ysolde gets +1,000 experience (ford)","cast":{"Hale":"f8891595c639","Ysolde":"81e9812f89c9"},"visibility":"public","wraps_up":true,"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(9,'be32f68668fdce0f','award',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"award","summary":"Hale gets level 2 and +12 mojo, now 23","told":"Hale gets a level","cast":{"Hale":"f8891595c639"},"visibility":"public","wraps_up":true,"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(10,'49a9c692e9dd26b2','buy',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"buy","summary":"Hale buys War Craft: Tactics for 5 mojo, leaving 18","told":"Hale buys War Craft: Tactics for 5 mojo","cast":{"Hale":"f8891595c639"},"visibility":"public","wraps_up":true,"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(11,'d10e060842bff439','track',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"track","summary":"Track started: wall, Strength, to 3 successes together","told":"Track started: wall, Strength, to 3 successes together","visibility":"public","by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(12,'1d7758ad1012a777','roll',12,NULL,'9b3d0dee1c62','f8891595c639',1,0,2,2,0,0,1,0,'{"kind":"roll","cast":{"Hale":"f8891595c639"},"visibility":"public","roll":{"request":{"text":"","who":"Hale","track":"wall"},"sides":[{"testers":["f8891595c639"]}],"faces":{"1 step 1":2},"prepared_as":"test 2","prepared":{"test":"Strength","roller":{"names":["Hale"],"subject":"Strength","claimed":"Strength by Hale"},"seat":1,"steps":[{"skills":"","efforts":[{"who":"Hale","score":{"source":"Strength","amount":14},"archetypal":true}]}],"experience_a_mojo":25},"json":{"test":"Strength","who":"Hale","task":null,"success":true,"kind":"general","steps":[{"who":"Hale","field":null,"field_bonus":0,"target":14,"roll":2,"success":true,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Hale · Strength","headline":"General Success","tone":"good","lines":[{"amount":"14","text":"Strength"},{"amount":"14","text":"target · rolled 2 · a 70% chance","total":true}],"notes":["A general success works, but brings no deeper grasp."]},"verdict":{"title":"Hale · Strength","headline":"General Success","tone":"good"}},"dice":["real"],"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(13,'42314b157c8befa9','condition',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"condition","summary":"Condition added: weary -2 for Ysolde","told":"Condition added: weary -2 for Ysolde","cast":{"Ysolde":"81e9812f89c9"},"visibility":"public","by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(14,'1f7e5a3d8ab3eb63','evening',NULL,NULL,NULL,NULL,NULL,NULL,2,2,0,0,0,0,'{"kind":"evening","summary":"Evening 1 ends","told":"The evening ends","visibility":"public","wraps_up":true,"by":"GM","time":"2026-12-31T03:56:31Z"}');
INSERT INTO "entries" VALUES(15,'68b67e77708e55c1','roll',15,NULL,NULL,NULL,NULL,NULL,2,2,0,0,1,0,'{"kind":"roll","cast":{"Hale":"f8891595c639"},"visibility":"public","roll":{"request":{"text":"Wisdom (Cheesemaking)","who":"Hale","fits":{"Cheesemaking":"Food Craft"}},"sides":[{"testers":["f8891595c639"]}],"faces":{"1 step 1":5},"prepared_as":"test 2","prepared":{"test":"Wisdom (Cheesemaking)","roller":{"names":["Hale"],"subject":"Wisdom (Cheesemaking)","claimed":"Wisdom by Hale (Cheesemaking)"},"seat":1,"steps":[{"skills":"Cheesemaking","efforts":[{"who":"Hale","score":{"source":"Wisdom","amount":15},"field":"Food Craft","field_bonus":1,"why":"Food Craft, which is named for this roll but does not hold Cheesemaking"}]}],"experience_a_mojo":25,"retry":{"text":"Wisdom [retry 1] (Cheesemaking)","who":"Hale","fits":{"Cheesemaking":"Food Craft"}},"rulings":[{"topic":"fit","subject":"Cheesemaking","value":"Food Craft"}]},"json":{"test":"Wisdom (Cheesemaking)","who":"Hale","task":null,"success":true,"kind":"general","steps":[{"who":"Hale","field":"Food Craft","field_bonus":1,"target":16,"roll":5,"success":true,"bid":null,"bidder":null,"spent":0}],"changes":[],"notes":[]},"explanation":{"title":"Hale · Wisdom (Cheesemaking)","headline":"General Success","tone":"good","lines":[{"amount":"15","text":"Wisdom"},{"amount":"+1","text":"Food Craft, which is named for this roll but does not hold Cheesemaking"},{"amount":"16","text":"target · rolled 5 · an 80% chance","total":true}],"notes":["A general success works, but brings no deeper grasp."]},"verdict":{"title":"Hale · Wisdom (Cheesemaking)","headline":"General Success","tone":"good"}},"dice":["real"],"by":"GM","time":"2026-12-31T03:56:31Z"}');
CREATE TABLE evenings (number INTEGER PRIMARY KEY, first INTEGER NOT NULL UNIQUE);
INSERT INTO "evenings" VALUES(2,15);
CREATE TABLE involved (character TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (character, entry)) WITHOUT ROWID;
INSERT INTO "involved" VALUES('48a61a29c069',1);
INSERT INTO "involved" VALUES('81e9812f89c9',1);
INSERT INTO "involved" VALUES('81e9812f89c9',4);
INSERT INTO "involved" VALUES('81e9812f89c9',6);
INSERT INTO "involved" VALUES('81e9812f89c9',7);
INSERT INTO "involved" VALUES('81e9812f89c9',8);
INSERT INTO "involved" VALUES('81e9812f89c9',13);
INSERT INTO "involved" VALUES('f8891595c639',1);
INSERT INTO "involved" VALUES('f8891595c639',2);
INSERT INTO "involved" VALUES('f8891595c639',3);
INSERT INTO "involved" VALUES('f8891595c639',4);
INSERT INTO "involved" VALUES('f8891595c639',5);
INSERT INTO "involved" VALUES('f8891595c639',7);
INSERT INTO "involved" VALUES('f8891595c639',8);
INSERT INTO "involved" VALUES('f8891595c639',9);
INSERT INTO "involved" VALUES('f8891595c639',10);
INSERT INTO "involved" VALUES('f8891595c639',12);
INSERT INTO "involved" VALUES('f8891595c639',15);
CREATE TABLE replies (id TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
CREATE TABLE rounds (first INTEGER PRIMARY KEY, opponent INTEGER);
INSERT INTO "rounds" VALUES(5,NULL);
CREATE TABLE seats (id TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO "seats" VALUES('8e4033c7','{"id":"8e4033c7","token":"sNAFNtRfhy50z19XYbYcN3F_KPVNT5eN","role":"gm"}');
INSERT INTO "seats" VALUES('c4ce98de','{"id":"c4ce98de","token":"bW8YxEPZhxpsYKAgCcUVK-XqK-Txklt3","role":"player","character":"f8891595c639","saved":[{"request":{"text":"Agility","who":"Hale"},"cast":{"Hale":"f8891595c639"}}]}');
CREATE TABLE state (
    shelf TEXT NOT NULL,
    owner TEXT NOT NULL,  -- A character's id, or '' for the table.
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    value TEXT,
    PRIMARY KEY (shelf, owner, key, entry)
) WITHOUT ROWID;
INSERT INTO "state" VALUES('condition','','81e9812f89c9/weary',13,'{"name":"weary","amount":-2,"who":"81e9812f89c9","id":"0f7fe3f5fe0c"}');
INSERT INTO "state" VALUES('evening','','1',14,'true');
INSERT INTO "state" VALUES('file','48a61a29c069','sheet',1,'{"name":"Grendel","npc":true,"archetype":"Warrior","age":25,"mojo":12,"abilities":{"Charisma":8,"Intelligence":10,"Wisdom":15,"Endurance":12,"Agility":9,"Strength":14},"native":{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"},"fields":{"Hill Culture":{"bonus":2,"skills":["Hillish","Clan Etiquette"]},"War Craft":{"bonus":2,"skills":["Weaponsmith"]},"Food Craft":{"bonus":1,"skills":["Brewing"]}}}');
INSERT INTO "state" VALUES('file','81e9812f89c9','sheet',1,'{"name":"Ysolde","archetype":"Warrior","age":25,"mojo":12,"abilities":{"Charisma":8,"Intelligence":10,"Wisdom":15,"Endurance":12,"Agility":9,"Strength":14},"native":{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"},"fields":{"Hill Culture":{"bonus":2,"skills":["Hillish","Clan Etiquette"]},"War Craft":{"bonus":2,"skills":["Weaponsmith"]},"Food Craft":{"bonus":1,"skills":["Brewing"]}}}');
INSERT INTO "state" VALUES('file','f8891595c639','sheet',1,'{"name":"Hale","archetype":"Warrior","age":25,"mojo":12,"abilities":{"Charisma":8,"Intelligence":10,"Wisdom":15,"Endurance":12,"Agility":9,"Strength":14},"native":{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"},"fields":{"Hill Culture":{"bonus":2,"skills":["Hillish","Clan Etiquette"]},"War Craft":{"bonus":2,"skills":["Weaponsmith"]},"Food Craft":{"bonus":1,"skills":["Brewing"]}}}');
INSERT INTO "state" VALUES('ruling','','/fit/cheesemaking',15,'{"topic":"fit","subject":"Cheesemaking","value":"Food Craft"}');
INSERT INTO "state" VALUES('sheet','48a61a29c069','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('sheet','48a61a29c069','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('sheet','48a61a29c069','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('sheet','48a61a29c069','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('sheet','48a61a29c069','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('sheet','48a61a29c069','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('sheet','48a61a29c069','age',1,'25');
INSERT INTO "state" VALUES('sheet','48a61a29c069','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('sheet','48a61a29c069','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('sheet','48a61a29c069','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('sheet','48a61a29c069','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('sheet','48a61a29c069','mojo',1,'12');
INSERT INTO "state" VALUES('sheet','48a61a29c069','name',1,'"Grendel"');
INSERT INTO "state" VALUES('sheet','48a61a29c069','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('sheet','48a61a29c069','npc',1,'true');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','age',1,'25');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','experience',8,'1000');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','mojo',1,'12');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','name',1,'"Ysolde"');
INSERT INTO "state" VALUES('sheet','81e9812f89c9','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('sheet','f8891595c639','abilities/Agility',1,'9');
INSERT INTO "state" VALUES('sheet','f8891595c639','abilities/Charisma',1,'8');
INSERT INTO "state" VALUES('sheet','f8891595c639','abilities/Endurance',1,'12');
INSERT INTO "state" VALUES('sheet','f8891595c639','abilities/Intelligence',1,'10');
INSERT INTO "state" VALUES('sheet','f8891595c639','abilities/Strength',1,'14');
INSERT INTO "state" VALUES('sheet','f8891595c639','abilities/Wisdom',1,'15');
INSERT INTO "state" VALUES('sheet','f8891595c639','age',1,'25');
INSERT INTO "state" VALUES('sheet','f8891595c639','archetype',1,'"Warrior"');
INSERT INTO "state" VALUES('sheet','f8891595c639','bought',10,'["War Craft: Tactics"]');
INSERT INTO "state" VALUES('sheet','f8891595c639','experience',3,'25');
INSERT INTO "state" VALUES('sheet','f8891595c639','experience',8,'1025');
INSERT INTO "state" VALUES('sheet','f8891595c639','fields/Food Craft',1,'{"bonus":1,"skills":["Brewing"]}');
INSERT INTO "state" VALUES('sheet','f8891595c639','fields/Hill Culture',1,'{"bonus":2,"skills":["Hillish","Clan Etiquette"]}');
INSERT INTO "state" VALUES('sheet','f8891595c639','fields/War Craft',1,'{"bonus":2,"skills":["Weaponsmith"]}');
INSERT INTO "state" VALUES('sheet','f8891595c639','fields/War Craft',10,'{"bonus":2,"skills":["Weaponsmith","Tactics"]}');
INSERT INTO "state" VALUES('sheet','f8891595c639','level',9,'2');
INSERT INTO "state" VALUES('sheet','f8891595c639','mojo',1,'12');
INSERT INTO "state" VALUES('sheet','f8891595c639','mojo',3,'11');
INSERT INTO "state" VALUES('sheet','f8891595c639','mojo',9,'23');
INSERT INTO "state" VALUES('sheet','f8891595c639','mojo',10,'18');
INSERT INTO "state" VALUES('sheet','f8891595c639','name',1,'"Hale"');
INSERT INTO "state" VALUES('sheet','f8891595c639','native',1,'{"culture":"Hill Culture","language":"Hillish","etiquette":"Clan Etiquette"}');
INSERT INTO "state" VALUES('track','','9b3d0dee1c62',11,'{"id":"9b3d0dee1c62","name":"wall","test":"Strength","goal":3,"unit":"successes","shared":true}');
CREATE INDEX gradings ON entries (root) WHERE root IS NOT NULL;
CREATE INDEX members ON entries (round) WHERE round IS NOT NULL;
CREATE INDEX progress ON entries (track, tester, root, progress, setbacks, own_sight, other_sight, current)
    WHERE current AND track IS NOT NULL;
CREATE INDEX waiting ON entries (number) WHERE current AND waits;
CREATE INDEX undoings ON entries (number) WHERE kind = 'undo' AND NOT undone;
CREATE INDEX written ON state (entry);
CREATE INDEX roster ON state (key, owner, entry, value) WHERE shelf = 'sheet' AND key IN ('name', 'aliases', 'npc');
COMMIT;
