#include "tools/jtop/terminal.h"

#include <langinfo.h>
#include <poll.h>
#include <unistd.h>

#include <boost/nowide/utf/convert.hpp>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cwchar>
#include <filesystem>

#include "tools/common/deadline.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

namespace siphon::tools::jtop {
namespace {

constexpr int kEscape = 27;
constexpr int kControlL = 12;
constexpr int kEscapeMillis = 50;

enum Colour : short { kRed = 1, kGreen, kCyan };

volatile sig_atomic_t endingSignal = 0;

void catchEndingSignals() {
  for (int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE}) {
    if (std::signal(number, [](int caught) { endingSignal = caught; }) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

/// The archive of the tools brings descriptions of the common terminals, for a machine that has none.
void offerOwnTerminfo() {
  std::error_code ignored;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  // The empty entry stands for the system's folders.
  setenv("TERMINFO_DIRS", (":" + (program.parent_path() / "../share/terminfo").string()).c_str(), /*replace=*/0);
}

int attributesOf(Style style) {
  switch (style) {
    case Style::kPlain:
      return A_NORMAL;
    case Style::kBar:
      return A_REVERSE;
    case Style::kHeading:
      return A_BOLD;
    case Style::kWarning:
      return A_BOLD | COLOR_PAIR(kRed);
    case Style::kGraph:
      return COLOR_PAIR(kGreen);
    case Style::kOtherGraph:
      return COLOR_PAIR(kCyan);
  }
  return A_NORMAL;
}

/// Exactly `width` cells, with a question mark for what the locale cannot print.
std::wstring fitted(std::string_view text, int width) {
  std::wstring cells;
  for (wchar_t character : boost::nowide::utf::convert_string<wchar_t>(text.data(), text.data() + text.size())) {
    if (wcwidth(character) < 0) character = L'?';
    if (wcwidth(character) > width) break;
    width -= wcwidth(character);
    cells += character;
  }
  return cells.append(width, L' ');
}

Key keyOf(int code) {
  switch (code) {
    case ERR:
      return Key::kNone;
    case KEY_UP:
    case 'k':
      return Key::kUp;
    case KEY_DOWN:
    case 'j':
      return Key::kDown;
    case KEY_ENTER:
    case KEY_RIGHT:
    case '\n':
      return Key::kOpen;
    case kEscape:
    case KEY_LEFT:
    case KEY_BACKSPACE:
      return Key::kBack;
    case '+':
    case '=':
      return Key::kZoomIn;
    case '-':
      return Key::kZoomOut;
    case 'q':
    case 'Q':
      return Key::kQuit;
    default:
      return Key::kRedraw;
  }
}

}  // namespace

Terminal::Terminal() {
  std::setlocale(LC_CTYPE, "");
  offerOwnTerminfo();
  catchEndingSignals();  // First, so that ncurses leaves them alone. It handles suspension and resizing.
  bool isKnown = newterm(nullptr, stdout, stdin) != nullptr;
  if (!isKnown || tigetstr("cup") == nullptr) {
    if (isKnown) endwin();
    const char* name = std::getenv("TERM");
    fail("cannot draw on a terminal of type '{}'; set TERM, or use --once", name != nullptr ? name : "");
  }
  cbreak();
  noecho();
  keypad(stdscr, true);
  nodelay(stdscr, true);
  set_escdelay(kEscapeMillis);
  curs_set(0);
  const char* noColour = std::getenv("NO_COLOR");
  if (has_colors() && (noColour == nullptr || *noColour == '\0')) {
    start_color();
    use_default_colors();
    init_pair(kRed, COLOR_RED, -1);
    init_pair(kGreen, COLOR_GREEN, -1);
    init_pair(kCyan, COLOR_CYAN, -1);
  }
}

Terminal::~Terminal() {
  endwin();
  if (endingSignal == 0) return;
  std::signal(endingSignal, SIG_DFL);
  std::raise(endingSignal);
}

Canvas Terminal::canvas() const { return {COLS, LINES, std::string_view(nl_langinfo(CODESET)) == "UTF-8"}; }

void Terminal::show(const Page& page) {
  erase();
  for (int row = 0; row < LINES && row < std::ssize(page); row++) {
    attrset(attributesOf(page[row].style));
    mvaddwstr(row, 0, fitted(page[row].text, COLS).c_str());
  }
  refresh();
}

Key Terminal::awaitKey(double seconds) {
  int code = getch();
  if (code == ERR && endingSignal == 0) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    timespec wait = toTimespec(seconds);
    if (ppoll(&input, 1, &wait, nullptr) > 0 && input.revents != POLLIN) return Key::kQuit;  // The terminal has gone.
  }
  if (code == kControlL) clearok(curscr, true);
  return endingSignal != 0 ? Key::kQuit : keyOf(code);
}

}  // namespace siphon::tools::jtop
