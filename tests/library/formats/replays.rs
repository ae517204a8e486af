//! Replays, as people save, type and damage them.

use boxhop::format::{Files, LevelName, Replay};
use proptest::prelude::*;

use super::{equivalent_files, level_text};
use crate::common::folder::{Folder, assert_refused, assert_sound, damaged};
use crate::common::seeded;

const INPUTS: &str = "20\n30,R\n12,R,J\n";

/// Returns the text of a recording on the sample level, whose path has awkward characters.
fn recording_text() -> String {
    let start = boxhop::start(&level_text()).unwrap();
    let tape = INPUTS.parse::<Replay>().unwrap().tape;
    Replay::record(&LevelName::new("höhle #1.txt"), &start, &tape).to_string() + "start 1.5 2\n"
}

#[test]
fn a_recording_that_is_cut_short_or_lacks_a_line_is_reported_as_damaged() {
    let start = boxhop::start("@\n#").unwrap();
    let whole =
        Replay::record(&LevelName::new("a"), &start, &"40\n30,L\n20".parse::<Replay>().unwrap().tape).to_string();
    let play = |text: &str| text.parse::<Replay>().unwrap().play(start.level().clone(), |_| ());
    let cut = ("boxhop replay 1".len()..whole.len() - 1).map(|length| whole[..length].to_owned());
    let needed = whole.lines().filter(|line| line.starts_with("check") || line.starts_with(char::is_numeric));
    for text in cut.chain(needed.map(|line| whole.replace(&format!("\n{line}\n"), "\n"))) {
        let playback = play(&text);
        assert!(playback.differs && playback.report[0].starts_with("this recording"), "{text}\n{:?}", playback.report);
        assert!(!playback.report.concat().contains("has changed"), "{text}\n{:?}", playback.report);
    }
    assert!(play("").differs);
    for undamaged in [whole.trim_end(), INPUTS, "boxhop replay 1\nlevel \"a\"\n5,R"] {
        assert!(!play(undamaged).differs, "{undamaged}");
    }
}

#[test]
fn a_replay_reads_the_same_however_it_is_saved_or_typed() {
    let folder = Folder::new();
    let read = |bytes: &[u8]| Replay::read(&folder.write("run.REPLAY", bytes), &mut Files::default()).unwrap();
    let changes = [("R,J", "j , r"), ("30,R", "  30 R # run"), ("20\n", "5,\n\n# wait\n15\n0,L\n")];
    for text in [INPUTS.into(), recording_text()] {
        for bytes in equivalent_files(&text, &changes) {
            assert_eq!(read(&bytes), read(text.as_bytes()), "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn a_mistake_in_a_replay_is_reported_with_its_position_and_cause() {
    let cases =
        [("20\n3,Left", "replay:2:3"), ("R,20", "replay:1:1"), ("1\n\n-5,R", "replay:3:1"), ("1.5,R", "replay:1:2")];
    for (text, place) in cases {
        assert_refused(text.parse::<Replay>(), &[place, "as in `12,R,J`"]);
    }
    assert_refused("boxhop replay 99".parse::<Replay>(), &["newer boxhop"]);
    assert_refused("start nan 1e99".parse::<Replay>(), &["replay:1:1", "damaged"]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_replay_is_refused_or_plays_and_can_be_written_again(text in damaged(recording_text())) {
        match text.parse::<Replay>() {
            Ok(mut replay) => {
                prop_assert_eq!(replay.to_string().parse::<Replay>().unwrap().tape, replay.tape.clone());
                replay.tape.truncate(100);
                replay.play(boxhop::start(&level_text()).unwrap().level().clone(), |_| ());
            }
            Err(problem) => assert_sound(Err(problem)),
        }
    }
}
