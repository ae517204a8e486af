//! A program that changes how the built-in levels play keeps its wins apart from the stock program's.

use std::fs;

use boxhop::rules::{Kind, Part};
use boxhop::{Entity, Scene, kinds, update_guy};

use super::{
    PROGRESS, best_run_ticks, change_settings, home_with, recorded_run, sample_level, store_for_build, win_of,
};
use crate::common::Home;

/// Updates a player who can't be hurt.
pub fn shielded(guy: Entity, scene: &mut Scene) -> Entity {
    scene.mail.hurt = false;
    update_guy(guy, scene)
}

/// Updates a player who can't be bounced.
fn heavy(guy: Entity, scene: &mut Scene) -> Entity {
    scene.mail.bounce = None;
    update_guy(guy, scene)
}

/// Makes a kind that does nothing and draws nothing.
fn inert(name: &'static str) -> Kind {
    Kind::new(name, &[], |place| Ok(Part::new(place.standing([1.0, 1.0]), |entity, _| entity, |_, _| {})))
}

#[test]
fn a_build_that_replaces_the_guy_or_a_kind_has_its_own_wins_but_shares_the_settings() {
    let home = Home::new();
    change_settings(&home, |preferences| preferences.volume = 10);
    let mut builds = vec![kinds::built_in()];
    for replacement in [kinds::guy(shielded), kinds::guy(heavy), inert("walker"), inert("sentry")] {
        builds.push(kinds::built_in().with(replacement));
    }
    let own_run = |number: usize| recorded_run(&format!("{}\n60,R", number + 1));
    for (number, kinds) in builds.iter().enumerate() {
        store_for_build(&home, kinds).save_progress(&win_of(&number.to_string()));
        store_for_build(&home, kinds).save_best(&sample_level(), &own_run(number));
    }
    for (number, kinds) in builds.iter().enumerate() {
        let mut store = store_for_build(&home, kinds);
        assert_eq!((store.progress(), store.preferences().volume), (win_of(&number.to_string()), 10));
        assert_eq!(best_run_ticks(&mut store), Some(own_run(number).tape.ticks()));
    }
}

#[test]
fn a_custom_builds_folder_is_named_after_its_crate() {
    let home = Home::new();
    store_for_build(&home, &kinds::built_in().with(kinds::guy(shielded))).save_progress(&win_of("dash"));
    let folder = fs::read_dir(home.path("data/boxhop/builds")).unwrap().next().unwrap().unwrap();
    assert!(folder.file_name().to_string_lossy().starts_with("command_line-"), "{folder:?}");
}

#[test]
fn a_build_that_only_adds_a_kind_shares_the_stock_builds_wins() {
    let home = home_with(PROGRESS, include_str!("../../stored/v1/progress.toml"));
    assert!(
        store_for_build(&home, &kinds::built_in().with(inert("statue"))).progress().won.contains_key("first-steps")
    );
}
