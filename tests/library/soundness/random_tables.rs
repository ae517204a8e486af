//! Draws kinds that are written as tables, from every word that a table can have.

use crate::common::dice::Dice;

const TAGS: [&str; 3] = ["tag", "red", "blue"];

/// Returns the keys of a random kind, as the inside of an inline TOML table. It may emit the kind called `emitted`.
pub fn random_table(dice: &mut Dice, emitted: &str) -> String {
    let state_count = 1 + dice.below(4);
    let moves = dice.below(2) == 0;
    let lines: Vec<String> =
        (0..state_count).map(|index| random_state(dice, index, state_count, moves, emitted)).collect();
    let size = [(); 2].map(|()| dice.pick(&[1.0, 1.0, 1.0, 0.5, 0.75, 2.0]));
    let leash = dice.pick(&[0.5, 2.0, 4.0, 12.0]);
    format!("size = {size:?}, leash = {leash}, most = {}, states = {lines:?}", 1 + dice.below(2))
}

fn random_state(dice: &mut Dice, index: usize, state_count: usize, moves: bool, emitted: &str) -> String {
    let mut clauses: Vec<String> = Vec::new();
    if moves {
        clauses.push(random_motion(dice));
    }
    clauses.push(dice.pick(&["", "solid", "solid", "oneway"]).into());
    clauses.push(dice.pick(&["", "", "hurts"]).into());
    if dice.below(3) == 0 {
        clauses.push(format!("bounce {}", dice.setting(2.5, 0.25, 8.0)));
    }
    for _ in 0..dice.below(3) {
        clauses.push(match dice.pick(&["set", "set", "clear", "flip", "emit", "coin"]) {
            "emit" => format!("emit {emitted}"),
            "coin" => "coin".into(),
            word => format!("{word} {}", dice.pick(&TAGS)),
        });
    }
    for _ in 0..dice.pick(&[0, 1, 1, 1, 2, 3]) {
        let next = dice.below(state_count + 1);
        let next = if next == state_count { "gone".into() } else { format!("s{next}") };
        clauses.push(format!("{} -> {next}", random_event(dice)));
    }
    format!("s{index}: {}", clauses.join(", "))
}

fn random_motion(dice: &mut Dice) -> String {
    let speed = dice.setting(4.0, 0.0, 30.0);
    match dice.below(7) {
        0 => "fall".into(),
        1 => format!("walk {speed}"),
        2 => format!("chase {speed}"),
        3 => format!("hop {} {speed}", dice.setting(2.0, 0.25, 5.0)),
        4 => format!("fly {} {}", dice.pick(&[0.0, speed, -speed]), dice.pick(&[0.0, speed, -speed])),
        5 => "home".into(),
        _ => String::new(),
    }
}

fn random_event(dice: &mut Dice) -> String {
    let events = [
        "after", "near", "far", "touched", "stomped", "stood", "bumped", "hit", "jumped", "landed", "blocked", "if",
        "if", "unless",
    ];
    match dice.pick(&events) {
        "after" => format!("after {}", dice.setting(0.5, 0.0, 2.0)),
        word @ ("near" | "far") => format!("{word} {}", dice.between(0.0, 6.0)),
        word @ ("if" | "unless") => format!("{word} {}", dice.pick(&TAGS)),
        word => word.into(),
    }
}
