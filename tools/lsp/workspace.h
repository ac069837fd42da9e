// The open documents, and the projects whose sources they belong to.
#pragma once

#include <spvmix/internal/language_server.h>
#include <spvmix/internal/project.h>

#include <map>
#include <memory>

#include "tools/lsp/document_text.h"
#include "tools/lsp/material.h"
#include "tools/protocol/json.h"

namespace spvmix::tools::lsp {

struct Document {
    std::string uri;  // As the client spells it.
    Json version;
    DocumentText text;
    bool wasChanged = false;
};

/// The sources of one project file, or of the workspace's folders for the files that have none.
struct OpenProject {
    std::string file;
    Project settings;
    Diagnostics problems;  // In the project file.
    LoadOptions loadOptions;
    std::unique_ptr<editor::EditedSources> sources;
    std::string materialPath;
    std::unique_ptr<Material> material;  // Linked when it is first needed after an edit.
};

class Workspace {
public:
    Workspace(LanguageServerOptions options, Encoding encoding, editor::Interruption interruption)
        : options_(std::move(options)), encoding_(encoding), interruption_(std::move(interruption)) {}

    Encoding encoding() const { return encoding_; }
    const std::vector<std::string>& folders() const { return folders_; }
    void setFolders(std::vector<std::string> folders);
    /// Reads the project files again.
    void reload();
    /// Reads one file again, or with no path all. Says whether any has changed.
    bool refresh(const std::string& path = {});

    // Documents, by path.

    /// Returns its path. One that is no file gets a name from its language.
    std::string open(const std::string& uri, std::string_view language, Json version, std::string text);
    /// Call it after changing a document's text.
    void commit(const std::string& path);
    void close(const std::string& path);
    const std::map<std::string, Document>& documents() const { return documents_; }
    Document* find(const std::string& path);
    /// Empty for a URI that is neither a file nor open.
    std::string pathOf(const std::string& uri) const;
    std::string uriOf(const std::string& path) const;

    // Projects.

    OpenProject& projectOf(const std::string& path);
    /// With the macros of the project's material, if it has one.
    editor::EditedSources& sourcesOf(OpenProject& project);
    editor::EditedSources& sourcesOf(const std::string& path) { return sourcesOf(projectOf(path)); }
    /// The project of each folder of the workspace, and of each project file in those.
    std::vector<OpenProject*> allProjects();
    /// Those that have been needed so far.
    std::vector<OpenProject*> openProjects();
    /// Sources like the project's, in another layout.
    std::unique_ptr<editor::EditedSources> makeSources(const OpenProject& project, BufferLayout layout) const;
    /// Whether the file is the user's, and not a package's or the samples'.
    bool isEditable(const std::string& path);
    void setMaterial(OpenProject& project, std::string path);
    /// Null if the project has none.
    const Material* materialOf(OpenProject& project);

    // Places, as the protocol has them.

    /// Valid until `forgetClosedTexts`.
    const DocumentText& textOf(const std::string& path);
    void forgetClosedTexts() { closedTexts_.clear(); }
    Json rangeOf(const std::string& path, const SourceRange& range);
    /// Null for what is built in.
    Json locationOf(const editor::Place& place);

private:
    OpenProject& load(const std::string& file);

    LanguageServerOptions options_;
    Encoding encoding_;
    editor::Interruption interruption_;
    std::vector<std::string> folders_;
    std::map<std::string, Document> documents_;
    std::map<std::string, OpenProject> projects_;
    std::map<std::string, std::string> projectFiles_;     // By folder.
    std::map<std::string, std::string> pickedMaterials_;  // By project file.
    std::map<std::string, DocumentText> closedTexts_;
    bool hasListedProjects_ = false;
    uint64_t untitledCount_ = 0;
};

bool isInFolders(const std::string& path, std::span<const std::string> folders);
/// Whether the file says which sources there are, or how they are read.
bool isProjectPath(const std::string& path);

}  // namespace spvmix::tools::lsp
