#include "tests/fuzz/targets/mutations.h"

#include <cstring>
#include <iterator>
#include <map>
#include <sstream>

#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

template <class Items>
const auto& anyOf(const Items& items, Random& random) {
    return items[random() % std::size(items)];
}

/// The parts of a text that are worth changing, as views into it.
struct Shape {
    Pieces words;  // With numbers and operators.
    Pieces operands;
    Pieces statements;

    explicit Shape(std::string_view text) {
        std::vector<size_t> openings;  // Of the brackets that are open, each with the name before it.
        size_t statement = 0;
        size_t previous = 0;
        for (size_t at = 0, end = 0; at < text.size(); previous = std::exchange(at, end)) {
            end = endOfWord(text, at);
            const std::string_view word = text.substr(at, end - at);
            if (word == "(" || word == "[" || word == "{") {
                openings.push_back(isWordLetter(text[previous]) ? previous : at);
            } else if ((word == ")" || word == "]" || word == "}") && !openings.empty()) {
                operands.push_back(text.substr(openings.back(), end - openings.back()));
                openings.pop_back();
            } else if (isWordLetter(word[0]) || isOperator(word[0])) {
                words.push_back(word);
                if (isWordLetter(word[0])) operands.push_back(word);
            }
            if (word == ";" || (word == "\n" && at > statement))
                statements.push_back(text.substr(statement, end - statement));
            if (word == ";" || word == "\n" || word == "{" || word == "}") statement = end;
        }
    }

    static bool isOperator(char letter) {
        return std::string_view("+-*/%<>=!&|^~").find(letter) != std::string_view::npos;
    }

    static size_t endOfWord(std::string_view text, size_t at) {
        const auto belongs = isWordLetter(text[at]) ? isWordLetter : isOperator;
        size_t end = at;
        while (end < text.size() && belongs(text[end])) ++end;
        return std::max(end, at + 1);
    }
};

/// Null if it has none.
const Inputs* familyOf(std::string_view word, Random& random) {
    static const auto families = [] {
        std::map<std::string_view, std::vector<const Inputs*>> byWord;
        for (const Inputs& family : wordFamilies()) {
            for (const std::string& member : family) byWord[member].push_back(&family);
        }
        return byWord;
    }();
    const auto found = families.find(word[0] >= '0' && word[0] <= '9' ? "0" : word);
    return found == families.end() ? nullptr : anyOf(found->second, random);
}

/// A word of the same family, or else a name that the text has nearby, and that so may be in scope.
std::string relativeOf(size_t index, const Pieces& words, Random& random) {
    if (const Inputs* family = familyOf(words[index], random)) return anyOf(*family, random);
    for (size_t reach = 8; reach < 256; reach *= 2) {
        const std::string_view other = words[(index + random() % (2 * reach) - reach) % words.size()];
        if (other != words[index] && !familyOf(other, random)) return std::string(other);
    }
    return anyOf(anyOf(wordFamilies(), random), random);
}

}  // namespace

const std::vector<Inputs>& wordFamilies() {
    static const std::vector<Inputs> families = [] {
        std::vector<Inputs> lines;
        std::istringstream file(readBytes(SPVMIX_SOURCE_DIR "/tests/fuzz/words.txt"));
        for (std::string line; std::getline(file, line);) {
            if (line.empty() || line.starts_with("# ")) continue;
            std::istringstream words(line);
            lines.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
        }
        return lines;
    }();
    return families;
}

bool isWordLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_';
}

void mutateText(std::string& input, Random& random) {
    const Shape shape(input);
    if (shape.operands.empty() || shape.words.empty())
        return void(input += anyOf(anyOf(wordFamilies(), random), random));
    const auto replace = [&](std::string_view piece, const std::string& text) {
        input.replace(piece.data() - input.data(), piece.size(), text);
    };
    const size_t index = random() % shape.words.size();
    const std::string_view operand = anyOf(shape.operands, random);
    const std::string other(anyOf(shape.operands, random));
    const Pieces& statements = shape.statements.empty() ? shape.operands : shape.statements;
    const std::string_view statement = anyOf(statements, random);
    // The families whose words hold an @ are patterns, to put around something.
    const auto wrap = [&](std::string_view piece, std::string_view member) {
        std::string text;
        for (const char letter : anyOf(*familyOf(member, random), random)) {
            text += letter == '@' ? piece : (letter == '$' ? other : std::string(1, letter == '`' ? ' ' : letter));
        }
        replace(piece, text);
    };
    switch (random() % 12) {
        case 0: return replace(operand, other);
        case 1: return replace(statement, "");
        case 2: return replace(statement.substr(0, 0), std::string(anyOf(statements, random)));
        case 3: return wrap(statement, "{@}");
        case 4: return wrap(operand, "(@)");
        case 5: return replace(statement.substr(0, 0), ' ' + anyOf(*familyOf("static", random), random) + ' ');
        default: return replace(shape.words[index], relativeOf(index, shape.words, random));
    }
}

void mutateNumbers(std::string& input, Random& random) {
    const size_t count = input.size() / sizeof(uint32_t);
    if (count == 0) return;
    const auto numberAt = [&](size_t index) {
        uint32_t number = 0;
        std::memcpy(&number, input.data() + index % count * sizeof(number), sizeof(number));
        return number;
    };
    const size_t index = random() % count;
    const uint32_t old = numberAt(index);
    const uint32_t small = random() % 17;
    const uint32_t choices[] = {numberAt(random()), numberAt(index + random() % 64), numberAt(index + small), small,
                                old + small - 8,    old ^ 1U << random() % 32,       UINT32_MAX - small % 2};
    std::memcpy(input.data() + index * sizeof(old), &anyOf(choices, random), sizeof(old));
}

}  // namespace spvmix::fuzz
