/* SQLite as one module, with a driver that runs queries over most of the engine. */
#define SQLITE_OMIT_LOAD_EXTENSION 1
#include "sqlite3.c"

#include <stdio.h>

static const char *const queries[] = {
    "create table part(id integer primary key, name text, weight real, kind int, tag blob)",
    "with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000) "
    "insert into part select i, printf('part-%04x', i * 7919 % 4093), i * 0.37, i % 7, "
    "zeroblob(i % 5) from n",
    "create index by_name on part(name, kind desc)",
    "select kind, count(*), sum(weight), avg(id), min(name), max(length(tag)) from part group by kind",
    "select a.id, b.id from part a join part b on a.id = b.id * 3 and a.kind = b.kind limit 5",
    "select id, sum(weight) over (partition by kind order by id rows 2 preceding) from part "
    "where id % 333 = 0",
    "create table log(entry text)",
    "create trigger noted after delete on part begin insert into log values (old.name); end",
    "begin; delete from part where name like '%f_'; select count(*) from log; rollback",
    "update part set weight = -weight, name = upper(name) where name glob '*[a-c]'",
    "select group_concat(name, '/') from (select name from part order by weight, name limit 6)",
    "select 9223372036854775807 + 1, -7 / 2, -7 % 3, 1e308 * 10, 0.1 + 0.2, round(2.675, 2), "
    "cast('12.5e1x' as real), 1 << 62, hex('é')",
    "select date('2024-02-28', '+2 days'), julianday('2000-01-01'), strftime('%j %w', '1999-12-31')",
    "select json_extract('{\"a\":[1,2.5,{\"b\":null}]}', '$.a'), json_group_array(kind) from part "
    "where id < 9",
    "select abs(-9223372036854775807 - 1)",
    "insert into part(id) values (1)",
    "select from nowhere",
    "vacuum; analyze; pragma integrity_check",
};

static int print_row(void *unused, int count, char **values, char **names) {
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(void) {
    sqlite3 *db;
    if (sqlite3_open(":memory:", &db) != SQLITE_OK)
        return 1;
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        if (sqlite3_exec(db, queries[i], print_row, NULL, NULL) != SQLITE_OK)
            printf("error: %s\n", sqlite3_errmsg(db));
    return sqlite3_close(db);
}
