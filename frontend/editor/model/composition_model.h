// The model of a composition file. It reads tokens, not JSON, so that it also serves a file that is half typed.
#pragma once

#include "frontend/editor/model/file_model.h"

namespace spvmix::frontend::editor {

/// Whether the text is an object with the key `mixins` or `compose`.
bool looksLikeComposition(const SourcePtr& source);

class CompositionModel final : public FileModel {
public:
    CompositionModel(Finder& finder, const SourcePtr& source);

    const LexedFile& file() override { return file_; }
    std::vector<Mention> mentions(std::string_view name) override;
    std::optional<Mention> mentionAt(Position at) override;
    Completions complete(Position at, Directory& directory) override;

private:
    /// What a string would be, if one stood after a token.
    enum class Expected : uint8_t { Nothing, NodeKey, SlotName, Mixin, SlotContent };

    struct Spot {
        Expected expected = Expected::Nothing;
        size_t node = 0;        // For a slot's name and content, the node that has the slot.
        std::string_view slot;  // Of a content.
    };

    struct TreeNode {
        std::optional<size_t> parent;
        std::string_view slot;
        std::vector<size_t> mixins;  // Their tokens.
    };

    void readTokens();
    std::vector<Entity> slotsOf(size_t node, std::string_view name);
    /// The shader that whatever fills the slot must derive from. Empty if that is not known.
    std::string_view typeOfSlot(size_t node, std::string_view slot);
    void addMentions(size_t i, std::vector<Mention>& mentions);

    Finder& finder_;
    LexedFile file_;
    std::vector<TreeNode> nodes_;
    std::vector<Spot> spots_;  // After each token.
};

}  // namespace spvmix::frontend::editor
