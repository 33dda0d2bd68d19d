-- Synthetic data. `accounts` used to be called `customers`, and nobody told the prompt.
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL, stock INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, total REAL, year INTEGER);
CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT, city TEXT, plan TEXT);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 47)
INSERT INTO products
SELECT i, 'Product ' || i, json_extract('["tools","garden","kitchen","toys"]', '$[' || (i * 3 % 7 % 4) || ']'),
       i * 37 % 190 + 4.5, i * 53 % 120 FROM n;

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 131)
INSERT INTO orders
SELECT i, json_extract('["shipped","pending","cancelled","returned"]', '$[' || (i * 3 % 11 % 4) || ']'),
       i * 71 % 900 + 10.25, 2022 + i * 5 % 13 % 4 FROM n;

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 59)
INSERT INTO accounts
SELECT i, 'Company ' || i, json_extract('["Paris","Lisbon","Oslo","Vienna"]', '$[' || (i * 2 % 9 % 4) || ']'),
       json_extract('["free","pro","team"]', '$[' || (i * 3 % 7 % 3) || ']') FROM n;
