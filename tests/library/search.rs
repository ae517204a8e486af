//! The search works for any pure step function. Here it is given one that has nothing to do with platformers.

use boxhop::timeline::{Estimate, MoveOutcome, Search, SearchStatus, Searchable};

const START: u64 = 2;
/// A number as large as this loses the game.
const LIMIT: u64 = 1000;

/// A game of making `target` from [`START`], by doubling and by adding 6.
struct Arithmetic {
    target: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Double,
    AddSix,
}

/// Returns the result of one `operation` on `number`.
fn apply(number: u64, operation: Operation) -> u64 {
    match operation {
        Operation::Double => 2 * number,
        Operation::AddSix => number + 6,
    }
}

impl Searchable for Arithmetic {
    type State = u64;
    type Input = Operation;

    fn moves(&self, _: &u64, _: usize, moves: &mut Vec<(Operation, u32)>) {
        moves.extend([(Operation::Double, 1), (Operation::AddSix, 1)]);
    }

    fn play(&mut self, &number: &u64, operation: Operation, _: u32) -> MoveOutcome<u64> {
        match apply(number, operation) {
            next if next == self.target => MoveOutcome::Solved(1),
            LIMIT.. => MoveOutcome::Lost,
            next => MoveOutcome::Open(next),
        }
    }

    /// This is a bad hint on purpose: every grain but the finest merges far too much.
    fn key(&self, number: &u64, grain: usize) -> u64 {
        number / [500, 100, 50, 1][grain]
    }

    /// This is a bad hint on purpose: it leads away from the target.
    fn estimate(&mut self, number: &u64) -> Estimate {
        Estimate { distance: LIMIT - number.abs_diff(self.target), region: 0 }
    }
}

/// Searches for a way to make `target`, until one is found or none is left.
fn search_to_the_end(target: u64) -> SearchStatus<Operation> {
    let mut search = Search::new(Arithmetic { target }, START);
    loop {
        match search.turn() {
            SearchStatus::InProgress => {}
            status => return status,
        }
    }
}

#[test]
fn a_search_with_bad_hints_still_finds_a_solution() {
    for target in [4, 10, 518, 998] {
        let SearchStatus::Solved(tape) = search_to_the_end(target) else { panic!("{target} wasn't made") };
        assert_eq!(tape.inputs().fold(START, apply), target);
    }
}

#[test]
fn a_search_ends_when_there_is_no_solution() {
    assert_eq!(search_to_the_end(7), SearchStatus::Exhausted);
}
