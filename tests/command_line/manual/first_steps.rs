//! Following the guides "Your first level" and "Your first game" gives the results that they show.

use super::{blocks, page};
use crate::common::Home;

#[test]
fn each_level_in_the_first_level_guide_gets_the_verdict_that_the_guide_says() {
    let home = Home::new();
    for level in blocks("docs/guide/first-level.md", "level") {
        home.write("mine.txt", level);
        home.run("check mine.txt --budget 600").ok();
    }
    home.write("mine.txt", &blocks("docs/guide/first-level.md", "text")[0]);
    let cliff = home.run("check mine.txt --budget 600").out;
    assert!(cliff.starts_with("mine.txt: unbeatable") && page("docs/guide/first-level.md").contains(&cliff), "{cliff}");
}

#[test]
fn the_game_in_the_first_game_guide_can_be_won_with_its_added_level() {
    let home = Home::new();
    home.run("new well/").ok();
    home.write("well/exit.txt", &blocks("docs/guide/game.md", "text")[0]);
    let starter = home.read("well/game.toml");
    let (settings, _) = starter.rsplit_once("[[world]]").unwrap();
    home.write("well/game.toml", format!("{settings}{}", blocks("docs/guide/game.md", "toml")[0]));
    assert_eq!(home.run("check well --json --budget 600").ok().json().len(), 4);
}
