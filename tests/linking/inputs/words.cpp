// The same library in C++: templates, inline functions in comdats, virtual calls and exceptions.
#include <cctype>
#include <cstdio>
#include <set>
#include <sstream>
#include <stdexcept>
#include <vector>

extern "C" int cube(int x) { return x * x * x; }

extern "C" void print_words() {
    std::istringstream text("pear fig apple fig");
    std::set<std::string> words;
    for (std::string word; text >> word; words.insert(word))
        for (char &letter : word) letter = std::toupper(letter);
    std::string line;
    for (const auto &word : words) line += (line.empty() ? "" : "+") + word;
    std::puts(line.c_str());
}

extern "C" int survives(size_t index) {
    try {
        return std::vector<int>{1, 2, 3}.at(index);
    } catch (const std::exception &error) {
        return error.what() ? -1 : -2;
    }
}
