#include "tools/javap/class_finder.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "formats/classfile/class_file.h"
#include "tools/common/error.h"
#include "tools/common/text.h"

namespace siphon::tools::javap {
namespace {

namespace fs = std::filesystem;

/// How far manifests may lead from one jar to the next.
constexpr int kMaxManifestDepth = 100;

std::string decodeUrl(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); i++) {
    const std::optional<uint8_t> byte =
        text[i] == '%' ? parseInteger<uint8_t>(text.substr(i + 1, 2), 16) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return decoded;
}

/// Also takes a relative URL, as manifests have.
fs::path pathOfUrl(std::string_view url) {
  for (const std::string_view prefix : {"file://localhost", "file://", "file:"}) {
    if (url.starts_with(prefix)) return decodeUrl(url.substr(prefix.size()));
  }
  return decodeUrl(url);
}

Resource readJarUrl(const std::string& url) {
  const std::string_view inner = std::string_view(url).substr(std::string_view("jar:").size());
  const fs::path path = pathOfUrl(inner.substr(0, inner.find("!/")));
  const std::string name = decodeUrl(after(inner, "!/"));
  const std::unique_ptr<Container> jar = openContainer(path, 0);
  if (!jar) fail("file not found: {}", path.string());
  std::optional<Resource> found = jar->read(name);
  if (!found) fail("file not found: JAR entry {} not found in {}", name, path.string());
  // The stock tool shows the time of the whole jar here.
  const auto modified = fs::file_time_type::clock::to_sys(fs::last_write_time(path)).time_since_epoch();
  return {url, url, std::chrono::duration_cast<std::chrono::milliseconds>(modified).count(), std::move(found->bytes)};
}

std::optional<Resource> readFileOrUrl(const std::string& argument) {
  if (std::optional<Resource> file = readFile(argument)) return file;
  if (argument.starts_with("jar:file:")) return readJarUrl(argument);
  if (argument.starts_with("file:")) return readFile(pathOfUrl(argument));
  if (argument.starts_with("jrt:/")) {
    const std::string path = decodeUrl(after(argument, "jrt:/"));
    const auto [module, name] = splitOnce(path, '/');
    const std::unique_ptr<Container> jdk = openJdk(defaultJdk(), std::string(module));
    std::optional<Resource> found = jdk ? jdk->read(std::string(name)) : std::nullopt;
    if (found) return Resource{argument, argument, 0, std::move(found->bytes)};
  } else if (contains(argument, "://")) {
    fail("cannot read {}: only file:, jar:file: and jrt: URLs are supported; download it first", argument);
  }
  return std::nullopt;
}

/// In order of name. Empty for anything but a folder.
std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

/// The name of an automatic module: "foo-bar-1.2.jar" gives "foo.bar".
std::string moduleNameOfFile(const fs::path& path) {
  std::string stem = path.stem();
  for (size_t dash = stem.find('-'); dash != std::string::npos; dash = stem.find('-', dash + 1)) {
    const size_t end = std::min(stem.find_first_not_of("0123456789", dash + 1), stem.size());
    if (end > dash + 1 && (end == stem.size() || stem[end] == '.')) stem.resize(dash);
  }
  std::replace_if(stem.begin(), stem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '.');
  return join(words(stem, "."), ".");
}

std::string moduleNameOf(const Container& container, const fs::path& path) {
  using namespace classfile;
  const std::optional<Resource> declaration = container.read("module-info.class");
  if (!declaration) {
    const std::string name = container.manifestValue("Automatic-Module-Name");
    return name.empty() && path.extension() == ".jar" ? moduleNameOfFile(path) : name;
  }
  const ClassFile file = parseClassFile(declaration->bytes);
  const ConstantPoolView pool = file.pool();
  const auto module = findAttribute<uint16_t>(file.attributes, pool, AttributeKind::kModule);
  if (pool.tag(module) != Tag::kModule || pool.tag(pool.firstIndex(module)) != Tag::kUtf8) {
    fail("{} declares no module", declaration->name);
  }
  return std::string(pool.utf8(pool.firstIndex(module)));
}

}  // namespace

fs::path defaultJdk() {
  std::error_code ignored;
  const char* javaHome = std::getenv("JAVA_HOME");
  for (const fs::path& home : {fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path(),
                               fs::path(javaHome != nullptr ? javaHome : "")}) {
    if (!home.empty() && fs::exists(home / "lib/modules", ignored)) return home;
  }
  return SIPHON_JDK;
}

ClassFinder::ClassFinder(SearchOptions options) : options_(std::move(options)) {
  if (!options_.module) return;
  std::unique_ptr<Container> module = findModule(options_.upgradeModulePath);
  if (!module && options_.system != "none") {
    module = openJdk(options_.system ? fs::path(*options_.system) : defaultJdk(), *options_.module);
  }
  if (!module) module = findModule(options_.modulePath);
  if (!module) fail("Cannot find module {}", *options_.module);
  containers_.push_back(std::move(module));
  isOpen_ = true;
}

std::unique_ptr<Container> ClassFinder::findModule(std::string_view path) const {
  for (const fs::path element : words(path, ":")) {
    const bool holdsModules = fs::is_directory(element) && !fs::exists(element / "module-info.class");
    for (const fs::path& candidate : holdsModules ? entriesOf(element) : std::vector{element}) {
      if (candidate.extension() != ".jar" && candidate.extension() != ".jmod" && !fs::is_directory(candidate)) continue;
      std::unique_ptr<Container> container = openContainer(candidate, options_.release);
      if (container && moduleNameOf(*container, candidate) == options_.module) return container;
    }
  }
  return nullptr;
}

void ClassFinder::openClassPath() {
  isOpen_ = true;
  if (options_.bootClassPath) {
    addPath(*options_.bootClassPath);
  } else if (std::unique_ptr<Container> jdk = openJdk(defaultJdk(), "")) {
    containers_.push_back(std::move(jdk));
  }
  addPath(options_.classPath);
}

void ClassFinder::addPath(std::string_view path) {
  const std::string terminated = std::string(path) + ':';
  for (const std::string_view text : lines(terminated, ':')) {
    const fs::path element = text.empty() ? "." : text;
    if (element.filename() != "*") {
      addElement(element, 0);
      continue;
    }
    for (const fs::path& entry : entriesOf(element.has_parent_path() ? element.parent_path() : ".")) {
      if (entry.extension() == ".jar" || entry.extension() == ".JAR") addElement(entry, 0);
    }
  }
}

void ClassFinder::addElement(const fs::path& element, int depth) {
  if (depth > kMaxManifestDepth) {
    unreadable_ = fmt::format("manifests lead through more than {} jars to {}", kMaxManifestDepth, element.string());
    return;
  }
  if (!added_.insert(element.lexically_normal()).second) return;
  std::string linked;
  try {
    std::unique_ptr<Container> container = openContainer(element, options_.release);
    if (!container) return;
    linked = container->manifestValue("Class-Path");
    containers_.push_back(std::move(container));
  } catch (const ToolError& error) {
    unreadable_ = error.what();  // It matters only if a class is then not found.
  }
  for (const std::string_view url : words(linked)) addElement(element.parent_path() / pathOfUrl(url), depth + 1);
}

std::optional<Resource> ClassFinder::findByName(std::string name) {
  if (!isOpen_) openClassPath();
  while (true) {
    const std::string entry = replaceAll(name, ".", "/") + ".class";
    if (entry.starts_with('/')) return std::nullopt;
    for (const std::unique_ptr<Container>& container : containers_) {
      if (std::optional<Resource> found = container->read(entry)) return found;
    }
    // Map.Entry stands for Map$Entry.
    const size_t lastDot = name.rfind('.');
    if (lastDot == std::string::npos) return std::nullopt;
    name[lastDot] = '$';
  }
}

Resource ClassFinder::find(const std::string& argument) {
  std::optional<Resource> found = argument.ends_with(".class") ? readFileOrUrl(argument) : findByName(argument);
  if (!found) fail("class not found: {}{}", argument, unreadable_.empty() ? "" : " (" + unreadable_ + ')');
  return std::move(*found);
}

}  // namespace siphon::tools::javap
