// A LibrarySnapshot loads and links the sources of one moment.
#include <spvmix/library_snapshot.h>

#include <optional>

#include "tests/library/fixture.h"

namespace spvmix::test {
namespace {

TEST_CASE("a snapshot keeps its sources through edits, and outlives its library") {
    std::optional<ShaderLibrary> library(std::in_place);
    addBasics(*library);
    library->setSource("Add.sdsl", adder("Add", "10"));
    library->setSource("Twenty.sdsl", adder("Twenty", "20"));
    library->setSource("Pick.sdfx", "effect Pick { mixin Sum; mixin Add; };");
    const LibrarySnapshot before(*library);

    library->setSource("Add.sdsl", adder("Add", "300"));
    library->setSource("Pick.sdfx", "effect Pick { mixin Sum; mixin Add; mixin Twenty; };");
    CHECK(sumOf(*library, valueOf(library->load("Pick"))) == 321);
    library.reset();
    CHECK(sumOf(before, valueOf(before.load("Pick"))) == 11);
    CHECK(sumOf(before, valueOf(before.expandEffects(Composition("Pick")))) == 11);
}

TEST_CASE("a snapshot keeps a file that was read, and shares what is compiled with its library") {
    const TemporaryFolder folder;
    writeBasics(folder);
    folder.write("Add.sdsl", adder("Add", "10"));
    ShaderLibrary library({.searchPaths = {folder.path()}});
    const LibrarySnapshot before(library);
    CHECK(sumOf(before, {"Sum", "Add"}) == 11);

    folder.write("Add.sdsl", adder("Add", "20"));
    REQUIRE(library.refresh());
    CHECK(sumOf(before, {"Sum", "Add"}) == 11);
    CHECK(sumOf(library, {"Sum", "Add"}) == 21);
    CHECK(library.statistics().compiles == 4);
}

TEST_CASE("searching a file first changes only the snapshot that is returned") {
    const TemporaryFolder folder;
    writeBasics(folder, "library");
    folder.write("other/Term.sdsl", "shader Term { float Value() { return 5; } };");
    folder.write("other/Mine.sdsl", adder("Mine", "10", "Sum"));
    ShaderLibrary library({.searchPaths = {folder.path() + "/library"}});
    const std::string file = folder.path() + "/other/Mine.sdsl";

    const LibrarySnapshot plain(library);
    const LibrarySnapshot own = plain.searchingFirst(file);
    CHECK(sumOf(own, valueOf(own.load(file))) == 15);
    CHECK(sumOf(plain, Composition("Sum")) == 1);
    CHECK(sumOf(library, Composition("Sum")) == 1);
    CHECK(own.searchingFirst(file).hasSameSources(own));
    CHECK(plain.searchingFirst("Sum").hasSameSources(plain));

    CHECK(sumOf(library.searchFirst(file), Composition("Sum")) == 5);
    CHECK(sumOf(library, Composition("Sum")) == 5);
}

TEST_CASE("snapshots have the same sources until an edit, however much is compiled") {
    ShaderLibrary library;
    addBasics(library);
    library.setSource("Add.sdsl", adder("Add", "AMOUNT"));
    const LibrarySnapshot first(library);
    // Enough variants for the library to free some, which replaces its tables.
    for (int amount = 0; amount < 5000 && library.snapshot() == first.snapshot(); ++amount)
        valueOf(linkFrom(library, Composition{"Sum", "Add"}.define("AMOUNT", std::to_string(amount))));
    REQUIRE(library.snapshot() != first.snapshot());
    library.setSource("Term.sdsl", kTerm);
    CHECK(first.hasSameSources(LibrarySnapshot(library)));

    library.setSource("Add.sdsl", adder("Add", "2"));
    CHECK_FALSE(first.hasSameSources(LibrarySnapshot(library)));
}

}  // namespace
}  // namespace spvmix::test
