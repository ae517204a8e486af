//! The tables that describe tuning settings and kinds' parameters, and the errors for wrong parameters.

use boxhop::rules::{ParameterError, ParameterInfo, Requirement, TuningSpec, Unit, Value, ValueType};

use super::*;
use crate::{glide, hit_points, shooting};

/// Returns the row of `table` that describes the parameter called `name`.
#[track_caller]
fn row<'a>(table: &'a [ParameterInfo], name: &str) -> &'a ParameterInfo {
    table.iter().find(|row| row.name == name).expect(name)
}

#[test]
fn every_built_in_setting_and_parameter_has_a_type_a_group_and_help() {
    let kinds = kinds::built_in();
    let mut rows = kinds.setting_table(&TuningSpec::default());
    assert_eq!(rows.len(), kinds.settings().len());
    for kind in kinds.placeable() {
        let table = kinds.parameter_table(kind.name()).unwrap();
        assert!(table.iter().map(|row| &row.name).eq(kind.parameters()), "{}", kind.name());
        rows.extend(table);
    }
    for row in rows {
        assert_ne!(row.value_type, ValueType::Unknown, "{row:?}");
        assert!(!row.group.is_empty() && !row.help.is_empty(), "{row:?}");
    }
    assert_eq!(kinds.parameter_table("dragon"), None);
}

#[test]
fn the_settings_of_one_group_are_listed_together() {
    let table = kinds::built_in().with_ability(glide::glide()).setting_table(&TuningSpec::default());
    let mut groups: Vec<&str> = table.iter().map(|row| row.group).collect();
    groups.dedup();
    assert_eq!(groups, ["running", "jumping", "dashing", "walls", "ladders", "combat", "glide"]);
}

#[test]
fn abilities_that_only_read_their_settings_are_described_in_full() {
    let kinds = kinds::built_in()
        .with_ability(glide::glide())
        .with_ability(hit_points::hit_points())
        .with_ability(shooting::shooting());
    let table = kinds.setting_table(&TuningSpec::default());

    let glide_speed = row(&table, "glide_speed");
    assert_eq!(glide_speed.unit, Some(Unit::TilesPerSecond));
    assert_eq!(glide_speed.default, Some(Value::Number(2.5)));
    assert_eq!(glide_speed.range, Some(0.5..=20.0));
    assert_eq!(row(&table, "glide").default, Some(Value::Flag(true)));
    assert_eq!(row(&table, "hearts").value_type, ValueType::WholeNumber);
    assert_eq!(row(&table, "reload").unit, Some(Unit::Seconds));
    assert_eq!(row(&table, "reload").group, "shooting");
}

#[test]
fn a_default_that_follows_another_setting_is_listed_as_it_is_under_the_given_tuning() {
    let mut spec = TuningSpec { run_speed: 45.0, ..TuningSpec::default() };
    spec.set("run_up", Value::Number(0.5));
    let table = kinds::built_in().setting_table(&spec);
    assert_eq!(row(&table, "stop_time").default, Some(Value::Number(0.5)));
    assert_eq!(row(&table, "dash_speed").default, Some(Value::Number(45.0)));
    assert_eq!(row(&table, "run_speed").default, Some(Value::Number(11.25)));
}

#[test]
fn a_tuning_with_a_wrong_value_still_gives_every_row() {
    let kinds = kinds::built_in();
    for name in ["run_up", "dash_speed", "climb"] {
        let mut spec = TuningSpec::default();
        spec.set(name, Value::Number(-1.0));
        assert_eq!(kinds.setting_table(&spec), kinds.setting_table(&TuningSpec::default()), "{name}");
    }
}

#[test]
fn parameters_that_a_kind_reads_only_sometimes_are_found_too() {
    let cannon = Kind::new("cannon", &["target", "speed", "fuse", "spins", "turns", "unused"], |place| {
        if place.offset("target", [0.0; 2])? == boxhop::glam::IVec2::ZERO {
            return Err(place.problem("target", "is required"));
        }
        place.speed("speed", 7.0)?;
        if place.value("fuse").is_some() {
            place.time("fuse", 1.0, 0.5..=9.0)?;
        }
        if place.flag("spins", false)? {
            place.count("turns", 2, 1..=5)?;
        }
        Ok(Part::new(Entity::new(place.area()), |cannon, _| cannon, |_, _| {}))
    });
    let table = kinds::built_in().with(cannon).parameter_table("cannon").unwrap();
    assert_eq!(row(&table, "speed").default, Some(Value::Number(7.0)));
    assert_eq!(row(&table, "fuse").range, Some(0.5..=9.0));
    assert_eq!(row(&table, "fuse").default, None);
    assert_eq!(row(&table, "turns").default, Some(Value::Number(2.0)));
    assert_eq!(row(&table, "unused").value_type, ValueType::Unknown);
}

#[test]
#[should_panic = "the kind `lamp` has no parameter `radios`"]
fn help_for_a_misspelt_parameter_panics() {
    let lamp =
        Kind::new("lamp", &["radius"], |place| Ok(Part::new(Entity::new(place.area()), |lamp, _| lamp, |_, _| {})));
    lamp.help("radios", "How far its light reaches.");
}

#[test]
fn an_error_in_a_parameter_says_as_data_which_it_is_and_what_it_must_be() {
    let problem = boxhop::start(&level_with_legend("S = { kind = 'spring', height = 99 }", "@S\n##")).unwrap_err();
    let error: &ParameterError = problem.cause.detail().unwrap();
    assert_eq!(error.kind.as_deref(), Some("spring"));
    assert_eq!(error.name, "height");
    assert_eq!(error.complaint.detail(), Some(&Requirement::Number { range: 0.25..=64.0, unit: Some(Unit::Tiles) }));
}

#[test]
fn an_unknown_kind_or_parameter_lists_the_known_ones() {
    let problem = |legend| boxhop::start(&level_with_legend(legend, "@P\n##")).unwrap_err().to_string();
    assert!(problem("P = 'platfrom'").contains("did you mean `platform`? Known: empty, solid"));
    assert!(problem("P = { kind = 'spring', hieght = 2 }").contains("did you mean `height`? Known: height"));
    assert!(
        problem("P = { kind = 'spring', height = -2 }").starts_with("level:3:33: the `height` of a spring must be")
    );
}
