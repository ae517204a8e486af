//! Tests that the manual's page on commands agrees with the definitions that clap parses.

use std::collections::BTreeMap;

use clap::{Arg, Command, CommandFactory};

use super::Cli;

const PAGE: &str = include_str!("../../docs/reference/commands.md");

/// Returns the text under a second-level `heading` of the page.
fn section(heading: &str) -> &'static str {
    let found = PAGE.split("\n## ").find(|section| section.lines().next() == Some(heading));
    found.unwrap_or_else(|| panic!("commands.md has no section {heading}"))
}

/// Returns the cells of each row of the table in `text` whose first column is headed `first_column`.
fn table_rows(text: &str, first_column: &str) -> Vec<Vec<String>> {
    let from_header = text.lines().skip_while(|line| !line.starts_with(&format!("| {first_column} |")));
    let rows = from_header.skip(2).take_while(|line| line.starts_with('|'));
    rows.map(|row| row.split("| ").skip(1).map(|cell| cell.trim().replace("\\|", "|")).collect()).collect()
}

/// Returns each argument that a command's section lists, or links to in a shared group, with its default.
fn documented_arguments(command_section: &str) -> BTreeMap<String, String> {
    let mut rows = table_rows(command_section, "argument");
    for group in ["Level options", "Screen options", "Search options", "Output options"] {
        if command_section.contains(&format!("[{}]", group.to_lowercase())) {
            rows.extend(table_rows(section(group), "argument"));
        }
    }
    rows.into_iter().map(|row| (row[0].replace('`', ""), row[1].clone())).collect()
}

/// Writes an argument as the page does: `LEVEL`, `--json` or `-o, --output FILE`.
fn as_written(argument: &Arg) -> String {
    let value = match argument.get_value_names() {
        Some(names) => names[0].to_string(),
        None => argument.get_id().as_str().to_uppercase(),
    };
    let Some(long) = argument.get_long() else { return value };
    let short = argument.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    if argument.get_action().takes_values() { format!("{short}--{long} {value}") } else { format!("{short}--{long}") }
}

/// Returns the program and each of its commands, with the heading of its section on the page.
fn commands() -> Vec<(String, Command)> {
    let program = Cli::command();
    let mut commands = vec![("`boxhop`".to_owned(), program.clone())];
    for command in program.get_subcommands() {
        commands.push((format!("`boxhop {}`", command.get_name()), command.clone()));
    }
    commands
}

#[test]
fn the_manual_lists_exactly_the_commands_that_exist() {
    let headings: Vec<String> = commands().into_iter().map(|(heading, _)| heading).collect();
    let sections = PAGE.lines().filter_map(|line| line.strip_prefix("## "));
    assert_eq!(sections.filter(|heading| heading.starts_with("`boxhop")).collect::<Vec<_>>(), headings);
    assert_eq!(table_rows(PAGE, "command").len(), headings.len());
}

#[test]
fn the_manual_lists_exactly_the_arguments_of_each_command_with_their_defaults() {
    for (heading, command) in commands() {
        let mut documented = documented_arguments(section(&heading));
        for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
            let name = as_written(argument);
            let default = documented.remove(&name).unwrap_or_else(|| panic!("{heading} doesn't list {name}"));
            if let [value] = argument.get_default_values()
                && argument.get_action().takes_values()
            {
                assert_eq!(default, format!("`{}`", value.display()), "the default of {name} in {heading}");
            }
        }
        assert!(documented.is_empty(), "{heading} doesn't take {documented:?}");
    }
}

#[test]
fn the_manual_and_the_help_list_the_same_exit_codes_for_each_command() {
    for (heading, command) in commands() {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let code_lines = help.lines().skip_while(|line| *line != "Exit codes:").skip(1);
        let in_help: Vec<&str> = code_lines.map_while(|line| line.split_whitespace().next()).collect();
        let rows = table_rows(section(&heading), "exit code");
        assert_eq!(rows.iter().map(|row| row[0].as_str()).collect::<Vec<_>>(), in_help, "{heading}");
    }
}
