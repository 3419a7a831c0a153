// The man page, the shell's completion and the manual's tables, all from the definitions of the options.
#include <fmt/format.h>

#include "commands/commands.h"

namespace subcat::tool {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<const CLI::Option*> options_of(const CLI::App& command) {
  return command.get_options([&](const CLI::Option* option) { return option != command.get_help_ptr(); });
}

// CLI11 lists an option's choices in its type's name, as "TEXT:{a,b}".
std::string choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const size_t first = type.find('{');
  return first == std::string::npos ? "" : type.substr(first + 1, type.find('}') - first - 1);
}

std::string usage_of(const CLI::Option& option) {
  std::string name = option.get_name(false, true);
  if (option.get_positional())
    return CLI::detail::to_lower(option.get_name(true)) + (option.get_items_expected_max() > 1 ? "..." : "");
  if (option.get_items_expected_max() == 0) return name;
  const std::string type = option.get_type_name();
  const std::string value = type.starts_with("INT") || type.starts_with("FLOAT") ? "N"
                            : type.starts_with("TEXT")                           ? "TEXT"
                                                                                 : type;
  return name + " " + (choices_of(option).empty() ? value : "{" + choices_of(option) + "}");
}

void print_markdown(const CLI::App& app) {
  fmt::print(
      "# Options\n\n`./dev docs` writes this page from the code. `subcat COMMAND --help` and `man subcat` "
      "say the same.\n");
  for (const CLI::App* command : commands_of(app)) {
    fmt::print("\n## subcat {}\n\n{}.\n\n| Argument | Default | Meaning |\n|---|---|---|\n",
               command->get_name(), command->get_description());
    for (const CLI::Option* option : options_of(*command)) {
      fmt::print("| `{}` | {} | {} |\n", usage_of(*option),
                 option->get_required() ? "required" : option->get_default_str(),
                 CLI::detail::find_and_replace(option->get_description(), "<", "\\<"));
    }
  }
}

void print_man_page(const CLI::App& app) {
  const auto roff = [](const std::string& text) { return CLI::detail::find_and_replace(text, "-", "\\-"); };
  fmt::print(
      ".TH SUBCAT 1 \"\" \"subcat {}\"\n.SH NAME\nsubcat \\- find, hide and count objects, and train models "
      "for that\n"
      ".SH SYNOPSIS\n.B subcat\n.I command arguments\n.SH COMMANDS\n",
      SUBCAT_VERSION);
  for (const CLI::App* command : commands_of(app)) {
    fmt::print(".SS {}\n{}.\n", roff(command->get_name()), roff(command->get_description()));
    for (const CLI::Option* option : options_of(*command)) {
      const std::string usual = option->get_default_str();
      fmt::print(".TP\n\\fB{}\\fR\n{}{}\n", roff(usage_of(*option)), roff(option->get_description()),
                 usual.empty() ? "" : " (default: " + roff(usual) + ")");
    }
  }
  fmt::print(
      ".SH EXIT STATUS\n0 if all went well, 1 if an input or output failed, and 130 after Ctrl\\-C.\n"
      ".SH SEE ALSO\nThe manual, in /usr/share/doc/subcat.\n");
}

void print_completion(const CLI::App& app) {
  std::string names, cases;
  for (const CLI::App* command : commands_of(app)) {
    names += " " + command->get_name();
    std::string options = "--help";
    for (const CLI::Option* option : options_of(*command)) {
      if (option->get_positional()) continue;
      options += " " + option->get_name();
      if (const std::string choices = choices_of(*option); !choices.empty())
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", command->get_name(), option->get_name(),
                             CLI::detail::find_and_replace(choices, ",", " "));
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", command->get_name(), options);
  }
  fmt::print(
      "_subcat() {{\n  local words=\n  case \"${{COMP_WORDS[1]}} $3 $2\" in\n{}  esac\n  ((COMP_CWORD > 1)) "
      "|| words='{}'\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\ncomplete -o default -F _subcat "
      "subcat\n",
      cases, names.substr(1));
}

}  // namespace

void add_reference(CLI::App& app) {
  static const std::map<std::string, void (*)(const CLI::App&)> printers = {
      {"markdown", print_markdown}, {"man", print_man_page}, {"bash", print_completion}};
  app.add_subcommand("reference")
      ->group("")
      ->add_option_function<std::string>("form", [&app](const std::string& form) { printers.at(form)(app); })
      ->required()
      ->check(CLI::IsMember(printers));
}

}  // namespace subcat::tool
