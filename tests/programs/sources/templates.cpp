// Instantiates much of the standard library for several types, which makes thousands of small
// functions with long names.

#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

template <int Id> struct Record {
  long key;
  std::string label;
  bool operator<(const Record &other) const { return std::tie(key, label) < std::tie(other.key, other.label); }
  bool operator==(const Record &other) const { return key == other.key; }
};

template <int Id> static long exercise(std::mt19937 &random) {
  using Item = Record<Id>;
  std::vector<Item> items;
  for (int count = 0; count < 50; ++count) {
    long key = random() % 100;
    items.push_back({key, std::to_string(key * Id)});
  }
  std::stable_sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());

  std::deque<Item> queue(items.begin(), items.end());
  std::sort(queue.rbegin(), queue.rend());
  std::list<Item> chain(queue.begin(), queue.end());
  chain.sort();
  std::set<Item> distinct(chain.begin(), chain.end());

  std::map<std::string, std::shared_ptr<Item>> by_label;
  std::unordered_map<long, std::variant<long, std::string, Item>> by_key;
  for (const Item &item : distinct) {
    by_label.emplace(item.label, std::make_shared<Item>(item));
    if (item.key % 2)
      by_key[item.key] = item;
    else
      by_key[item.key] = item.label;
  }

  std::function<std::optional<long>(const Item &)> weigh = [&](const Item &item) -> std::optional<long> {
    auto found = by_key.find(item.key);
    if (found == by_key.end())
      return std::nullopt;
    return std::visit([](const auto &value) { return static_cast<long>(sizeof(value) > 8); }, found->second);
  };
  return std::accumulate(by_label.begin(), by_label.end(), 0L, [&](long sum, const auto &entry) {
    return sum + entry.second->key + weigh(*entry.second).value_or(0);
  });
}

template <int... Ids> static std::string report(std::integer_sequence<int, Ids...>) {
  std::mt19937 random(1);
  std::ostringstream text;
  ((text << "record" << Ids << '=' << exercise<Ids>(random) << ' '), ...);
  return text.str();
}

int main() {
  std::string text = report(std::make_integer_sequence<int, 6>());
  std::regex entry("([a-z]+)([0-9]+)=([0-9]+)");
  for (std::sregex_iterator match(text.begin(), text.end(), entry), end; match != end; ++match)
    std::printf("%s: %s\n", match->str(2).c_str(), match->str(3).c_str());
}
