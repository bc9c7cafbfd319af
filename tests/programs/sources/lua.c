/* The Lua interpreter as one module, running a script over most of the language. */
#define LUA_USE_POSIX
#define LUA_CORE
#define LUA_LIB
#include "lprefix.h"

#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcode.c"
#include "lcorolib.c"
#include "lctype.c"
#include "ldblib.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "linit.c"
#include "liolib.c"
#include "llex.c"
#include "lmathlib.c"
#include "lmem.c"
#include "loadlib.c"
#include "lobject.c"
#include "lopcodes.c"
#include "loslib.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "lstrlib.c"
#include "ltable.c"
#include "ltablib.c"
#include "ltm.c"
#include "lundump.c"
#include "lutf8lib.c"
#include "lvm.c"
#include "lzio.c"

static const char script[] =
    "local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end\n"
    "print(fib(22), 7 // -2, 7 % -2, 2^0.5, 1 // 0.0, math.maxinteger + 1, 1 << 63 >> 3)\n"
    "print(math.floor(-2.5), math.fmod(-7, 3), math.abs(math.mininteger), math.tointeger(2^53))\n"
    "print(string.format('%5.2f %q %x %a', math.pi, 'a\\0b', 255, 0.1), tonumber('0x1.8p3'))\n"
    "local words = {}\n"
    "for w in ('the quick brown fox jumps over a lazy dog'):gmatch('%a+') do\n"
    "  words[#words + 1] = w:upper():reverse()\n"
    "end\n"
    "table.sort(words, function(a, b) return #a < #b or #a == #b and a < b end)\n"
    "print(table.concat(words, ','), (('abc'):rep(3):gsub('(a)(b)', '%2%1')))\n"
    "local squares = coroutine.wrap(function() for i = 1, 4 do coroutine.yield(i * i) end end)\n"
    "print(squares(), squares(), squares())\n"
    "print(pcall(error, 'thrown'))\n"
    "print(pcall(function() return {} + 1 end))\n"
    "local V = {__add = function(a, b) return a.x + b.x end, __close = function() print 'closed' end}\n"
    "do local v <close> = setmetatable({x = 21}, V); print(v + v) end\n"
    "print(string.unpack('<i3d', string.pack('<i3d', -5, 1.25)), utf8.char(955, 8364))\n"
    "local kept = {}\n"
    "for i = 1, 20000 do kept[i % 97] = {i, tostring(i)} end\n"
    "collectgarbage()\n"
    "print(kept[5][2], load(string.dump(function(...) return select('#', ...) end))(1, nil, 3))\n";

int main(void) {
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    if (luaL_dostring(state, script)) {
        puts(lua_tostring(state, -1));
        return 1;
    }
    lua_close(state);
    return 0;
}
