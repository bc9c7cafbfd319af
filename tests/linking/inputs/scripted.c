// Lua makes a list of squares, and SQLite adds them up.
#include <lauxlib.h>
#include <lualib.h>
#include <sqlite3.h>
#include <stdio.h>

static int print_row(void *unused, int count, char **values, char **names) {
    return puts(values[0]) < 0;
}

int main(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    if (luaL_dostring(lua, "local t = {} for i = 1, 4 do t[i] = i * i end return table.concat(t, ',')"))
        return 1;
    puts(lua_tostring(lua, -1));
#ifdef WITH_SQLITE
    sqlite3 *database;
    char *query = sqlite3_mprintf("select sum(value) from json_each('[%s]')", lua_tostring(lua, -1));
    if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, query, print_row, 0, 0))
        return 2;
#endif
}
