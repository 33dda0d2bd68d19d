"""From files to records: finding them, decompressing, decoding, and telling JSON from CSV, workbooks and prose."""
