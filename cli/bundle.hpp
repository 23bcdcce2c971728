#pragma once

namespace testtape::cli {

/// Has Graphviz draw with the fonts of the tarball or the .NET tool, if this program came in one. It changes
/// the environment, so call it after the last child process has been started.
void use_bundled_fonts();

}  // namespace testtape::cli
