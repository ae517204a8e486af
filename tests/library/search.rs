//! The search is for any pure step function: here, one that knows nothing of platformers.

use boxhop::timeline::{Estimate, MoveOutcome, Search, SearchStatus, Searchable};

/// Makes a number below 1,000 from 2, by doubling and by adding 6.
struct Arithmetic(u64);

fn apply(number: u64, doubles: bool) -> u64 {
    if doubles { 2 * number } else { number + 6 }
}

impl Searchable for Arithmetic {
    type State = u64;
    type Input = bool;

    fn moves(&self, _: &u64, _: usize, moves: &mut Vec<(bool, u32)>) {
        moves.extend([(true, 1), (false, 1)]);
    }

    fn play(&mut self, &number: &u64, doubles: bool, _: u32) -> MoveOutcome<u64> {
        match apply(number, doubles) {
            next if next == self.0 => MoveOutcome::Solved(1),
            1000.. => MoveOutcome::Lost,
            next => MoveOutcome::Open(next),
        }
    }

    /// Every grain but the finest merges far too much.
    fn key(&self, number: &u64, grain: usize) -> u64 {
        number / [500, 100, 50, 1][grain]
    }

    /// And this leads the wrong way.
    fn estimate(&mut self, number: &u64) -> Estimate {
        Estimate { distance: 1000 - number.abs_diff(self.0), region: 0 }
    }
}

fn outcome(wanted: u64) -> SearchStatus<bool> {
    let mut search = Search::new(Arithmetic(wanted), 2);
    std::iter::repeat_with(|| search.turn()).find(|turn| *turn != SearchStatus::InProgress).unwrap()
}

#[test]
fn bad_hints_lose_no_solution() {
    for wanted in [4, 10, 518, 998] {
        let SearchStatus::Solved(tape) = outcome(wanted) else { panic!("{wanted} wasn't made") };
        assert_eq!(tape.inputs().fold(2, apply), wanted);
    }
}

#[test]
fn it_ends_when_there_is_none() {
    assert_eq!(outcome(7), SearchStatus::Exhausted);
}
