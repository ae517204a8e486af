//! The manual's tables of settings and parameters match the program's own, and the Rust that it shows is the examples'.

use boxhop::rules::{ParameterInfo, TuningSpec, Value, ValueType};

use super::{blocks, page};
use crate::common;

/// Returns the lines of the rows of the table that follows the heading `### {heading}` in the text of a `page`, ignoring
/// letter case. A section with no table has no rows.
fn rows_under(page: &str, heading: &str) -> Vec<String> {
    let mut lines = page.lines().skip_while(|line| !line.eq_ignore_ascii_case(&format!("### {heading}")));
    assert!(lines.next().is_some(), "there is no heading {heading}");
    let section = lines.take_while(|line| !line.starts_with('#'));
    section.filter(|line| line.starts_with("| `")).map(str::to_owned).collect()
}

/// Writes a value as the manual does: as TOML, with numbers rounded to three decimals.
fn show(value: &Value) -> String {
    match value {
        Value::Number(number) => ((number * 1000.0).round() / 1000.0).to_string(),
        Value::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// Returns the row that the manual should have for a setting or a parameter.
fn expected_row(info: &ParameterInfo) -> String {
    let value_type = match &info.value_type {
        ValueType::Flag => "true or false".into(),
        ValueType::Number => info.unit.map_or("number".into(), |unit| unit.to_string()),
        ValueType::WholeNumber => "whole number".into(),
        ValueType::Text => "text".into(),
        ValueType::Choice(_) => "choice".into(),
        ValueType::Offset => "offset".into(),
        ValueType::OffsetList => "list of offsets".into(),
        ValueType::Size => "size in tiles".into(),
        other => format!("{other:?}"),
    };
    let default = match &info.default {
        None => "none".into(),
        Some(Value::Text(text)) if text.is_empty() => "none".into(),
        Some(value) => show(value),
    };
    let range = match (&info.value_type, &info.range) {
        (ValueType::Choice(choices), _) => {
            let (last, others) = choices.split_last().unwrap();
            format!("{} or {} ", others.iter().map(show).collect::<Vec<_>>().join(", "), show(last))
        }
        (_, Some(range)) => format!("{} to {} ", range.start(), range.end()),
        (_, None) => String::new(),
    };
    format!("| `{}` | {value_type} | {default} | {range}| {} |", info.name, info.help)
}

#[test]
fn each_kinds_table_of_parameters_is_the_programs_own() {
    let page = page("docs/reference/built-in-kinds.md");
    let kinds = boxhop::kinds::built_in();
    let ready_kinds = self::page("docs/reference/tables.md");
    for kind in kinds.placeable() {
        // The ready kinds all have the same parameters, and are listed with what they do.
        if ready_kinds.contains(&format!("| `{}` | {} |", kind.name(), kind.description())) {
            continue;
        }
        let expected: Vec<String> = kinds.parameter_table(kind.name()).unwrap().iter().map(expected_row).collect();
        assert_eq!(rows_under(&page, &format!("`{}`", kind.name())), expected);
    }
}

#[test]
fn each_table_of_settings_is_the_programs_own() {
    let page = page("docs/reference/moves.md");
    let table = boxhop::kinds::built_in().setting_table(&TuningSpec::default());
    for group in table.chunk_by(|one, next| one.group == next.group) {
        let expected: Vec<String> = group.iter().map(expected_row).collect();
        assert_eq!(rows_under(&page, group[0].group), expected);
    }
}

#[test]
fn each_listed_default_changes_nothing_and_each_listed_range_is_enforced() {
    let load = |tuning: &str| boxhop::start(&common::text(&format!("[tuning]\n{tuning}"), "H@G ###"));
    for setting in boxhop::kinds::built_in().setting_table(&TuningSpec::default()) {
        let name = &setting.name;
        let with_default = load(&format!("{name} = {}", setting.default.unwrap())).unwrap();
        assert_eq!(with_default.level().digest(), load("").unwrap().level().digest(), "{name}");

        let (least, most) = match (&setting.value_type, setting.range) {
            (ValueType::Flag, _) => continue,
            (ValueType::Choice(choices), _) => match choices[..] {
                [Value::Number(least), .., Value::Number(most)] => (least, most),
                _ => {
                    assert!(choices.iter().all(|choice| load(&format!("{name} = {choice}")).is_ok()), "{name}");
                    continue;
                }
            },
            (_, range) => range.expect(name).into_inner(),
        };
        let is_rejected = |value: f64| {
            let value =
                if setting.value_type == ValueType::Size { format!("[{value}, {value}]") } else { value.to_string() };
            load(&format!("{name} = {value}")).is_err_and(|problem| problem.to_string().contains("must be"))
        };
        assert!(is_rejected(least - 0.001), "{name}");
        assert!(!is_rejected(least), "{name}");
        assert!(!is_rejected(most), "{name}");
        assert!(is_rejected(most + 1.0), "{name}");
    }
}

#[test]
fn the_note_shown_for_a_setting_of_a_move_that_is_off_is_the_real_one() {
    let start = boxhop::start(&common::text("tuning.dashes = 2", "@G ##")).unwrap();
    let notes: Vec<String> = start.level().notes().map(|note| format!("{note}\n")).collect();
    assert_eq!(notes, blocks("docs/reference/moves.md", "text"));
}

#[test]
fn the_kind_and_the_ability_in_the_guide_are_the_examples_whose_tests_are_run() {
    let programs = blocks("docs/guide/rust.md", "rust,no_run");
    assert!(page("examples/fan.rs").ends_with(&programs[0]));
    assert!(page("examples/glide.rs").ends_with(&programs[1]));
}
