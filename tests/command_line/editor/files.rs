//! Nothing is lost: saves change only what was edited, and unsaved work outlasts crashes and other programs' saves.

use std::fs;

use boxhop::editor::egui::{Event, Key};
use boxhop::editor::{Draft, Editor};
use boxhop::format::{Bundle, Files, LevelName};

use super::ROOM;
use super::designer::Designer;
use crate::common::dice::Dice;
use crate::common::folder::{Folder, grid, load, savings};

/// A level as someone might type it, with comments, glyphs of its own, odd spacing and rows of unequal length.
const TYPED: &str = "\
+++
# My first level
name   = 'Cave'   # working title
[legend]
X = 'solid' # rock
k = { tag='red', kind='key' }
[tuning]
run_speed = 9.0
+++
..........
....k
@........G
XXXXXXXXXX
";

/// Decodes a file in any of the forms of [`savings`]. Its byte-order mark and its line endings stay.
fn decode(bytes: &[u8]) -> String {
    let units = |from_bytes: fn([u8; 2]) -> u16| Vec::from_iter(bytes.as_chunks().0.iter().copied().map(from_bytes));
    match bytes {
        [0xff, 0xfe, ..] => String::from_utf16(&units(u16::from_le_bytes)).unwrap(),
        [0xfe, 0xff, ..] => String::from_utf16(&units(u16::from_be_bytes)).unwrap(),
        _ => String::from_utf8(bytes.into()).unwrap(),
    }
}

#[test]
fn a_save_changes_only_what_was_edited_however_the_file_was_saved() {
    let edited = TYPED.replace("..........\n", ".XX.......\n").replace("9.0", "7");
    for (opened, expected) in savings(TYPED).into_iter().zip(savings(&edited)) {
        let mut designer = Designer::with_level(&opened);
        designer.drag(&[[1, 0], [2, 0]]).type_in("Run speed value", "7").save();
        let saved = fs::read(&designer.path).unwrap();
        assert_eq!(decode(&saved), decode(&expected));
        assert_eq!(saved, expected);
        designer.undo().undo().save();
        assert_eq!(fs::read(&designer.path).unwrap(), opened);
    }
}

/// Makes one random edit with the mouse and keys.
fn edit_at_random(designer: &mut Designer, dice: &mut Dice) {
    let size = designer.level().terrain().size();
    let cells = [(); 2].map(|()| [dice.below(size.x as usize) as i32, dice.below(size.y as usize) as i32]);
    let entries = ["Solid", "Slope", "Water", "Coin", "Start", "Goal", "Key", "Door", "Platform", "Portal", "Crate"];
    match dice.below(10) {
        0..4 => designer.click(dice.pick(&entries)).press(dice.pick(&[Key::B, Key::B, Key::R, Key::F])).drag(&cells),
        4 => designer.press(Key::B).right_drag(&cells),
        5 => designer.press(Key::S).drag(&cells).drag(&[cells[1], cells[0]]),
        6 => {
            designer.press(Key::S).drag(&cells).command(dice.pick(&[Key::C, Key::X])).command(Key::V).drag(&cells[..1])
        }
        7 => {
            let edge = dice.pick(&["Left edge", "Right edge", "Top edge", "Bottom edge"]);
            designer.press(Key::Num0).drag_handle(edge, [dice.pick(&[-1, 1]), dice.pick(&[-1, 1])]).press(Key::Num0)
        }
        8 => designer.click("Moves").click(dice.pick(&["Heavy", "Tight", "Default", "Jump height", "Dash: on"])),
        _ => designer.undo(),
    };
}

#[test]
fn after_any_edits_the_file_gives_the_level_on_show_and_undoing_them_all_gives_the_bytes_that_were_opened() {
    const EDITS: usize = 25;
    for (seed, opened) in (0..).zip(savings(TYPED)) {
        let mut dice = Dice::new(seed);
        let mut designer = Designer::with_level(&opened);
        for _ in 0..EDITS {
            edit_at_random(&mut designer, &mut dice);
            designer.save();
            let stored = load(&LevelName::new(&designer.path)).unwrap();
            assert_eq!(stored.digest(), designer.level().digest(), "seed {seed}");
        }
        let edited = decode(&fs::read(&designer.path).unwrap());
        assert_ne!(edited, decode(&opened));
        for kept in ["# My first level", "name   = 'Cave'   # working title", "X = 'solid' # rock"] {
            assert!(edited.contains(kept), "seed {seed} lost `{kept}`:\n{edited}");
        }
        for _ in 0..2 * EDITS {
            designer.undo();
        }
        assert_eq!(fs::read(&designer.save().path).unwrap(), opened, "seed {seed}");
    }
}

#[test]
fn unsaved_work_comes_back_after_a_crash_and_can_be_undone() {
    let mut designer = Designer::with_level(ROOM);
    assert!(designer.draft.is_none());
    let painted = designer.drag(&[[2, 2], [5, 2]]).terrain();
    let mut designer = designer.crash_and_reopen();
    assert_eq!(designer.sees("Your unsaved changes from last time are back").terrain(), painted);
    assert_eq!(designer.stored("level.txt").unwrap(), ROOM);
    assert!(designer.undo().draft.is_none());
    assert!(designer.redo().draft.is_some());
    assert!(designer.save().wait(1).draft.is_none());
}

#[test]
fn a_draft_that_the_first_editor_stored_is_restored() {
    let files = Files::from_bundle(Bundle::from_iter([("level.txt", "@..G\n####\n".as_bytes())]));
    let mut editor = Editor::new(LevelName::new("level.txt"), &boxhop::kinds::built_in(), files, Default::default());
    let stored = include_bytes!("../../stored/v3/level.draft");
    assert!(editor.restore(&Draft::from_bytes(stored).unwrap()));
    assert_eq!(grid(editor.level().unwrap()), ".^.. ####");
    assert!((0..stored.len()).all(|length| Draft::from_bytes(&stored[..length]).is_none()));
}

#[test]
fn another_programs_save_is_taken_in_and_can_be_undone() {
    let mut designer = Designer::with_level("@..G\n####\n");
    designer.save_elsewhere("level.txt", "@.^G\n####\n").sees("its changes have been taken in");
    assert_eq!(designer.terrain(), "..^. ####");
    assert!(designer.editor.unsaved_files().is_empty());
    assert_eq!(designer.undo().saved_text(), "@..G\n####\n");
}

#[test]
fn when_both_have_changed_a_file_neither_version_is_lost_unasked() {
    let (mine, theirs) = ("@#.G\n####\n", "@.^G\n####\n");
    let choices = [("Save mine over it", mine, None), ("Take theirs", theirs, None), ("Keep both", theirs, Some(mine))];
    for (choice, kept, copy) in choices {
        // The other save may be noticed as it happens, only at the editor's own save, or only after a crash.
        for noticed in ["at once", "on saving", "on reopening"] {
            let mut designer = Designer::with_level("@..G\n####\n");
            designer.drag(&[[1, 0]]).folder.write("level.txt", theirs);
            match noticed {
                "at once" => _ = designer.save_elsewhere("level.txt", theirs),
                "on reopening" => designer = designer.crash_and_reopen(),
                _ => {}
            }
            assert_eq!(designer.saved_text(), theirs, "{noticed}");
            assert_eq!(designer.click("Export").exports, [], "{noticed}");
            assert_eq!(designer.sees("you have changed it here too").terrain(), ".#.. ####");
            assert_eq!(designer.click(choice).saved_text(), kept, "{choice}, noticed {noticed}");
            assert_eq!(designer.stored("level-mine.txt").as_deref(), copy, "{choice}, noticed {noticed}");
        }
    }
}

#[test]
fn a_broken_file_opens_with_its_error_is_left_alone_and_can_be_mended_as_text() {
    for broken in [&b"@.?G\n####\n"[..], b"+++\nname = \n+++\n@G\n##", b"", b"@\xff\xfeG\n##"] {
        let mut designer = Designer::with_level(broken);
        assert!(designer.editor.level().is_none());
        designer.sees("level.txt").click("Solid").drag(&[[0, 0], [1, 1]]).press(Key::Tab).undo().save();
        assert_eq!(fs::read(&designer.path).unwrap(), broken);
    }
    let mut designer = Designer::with_level("@.?G\n####\n");
    designer.sees("unknown glyph").click("Text of the file").command(Key::A).send([Event::Text("@G".into())]);
    assert_eq!(designer.click("Back to the level").saved_text(), "@G");
}

#[test]
fn a_broken_save_from_another_program_is_shown_and_its_repair_is_taken_in() {
    let mut designer = Designer::with_level(ROOM);
    designer.press(Key::Tab).save_elsewhere("level.txt", "@?").sees("unknown glyph");
    assert_eq!(designer.saved_text(), "@?");
    assert_eq!(designer.save_elsewhere("level.txt", "@G\n##").terrain(), ".. ##");
}

#[test]
fn a_levels_legend_file_supplies_glyphs_and_is_not_changed_by_painting() {
    let folder = Folder::new();
    folder.write("level.txt", "@..G\nXXXX\n");
    folder.write("level.legend.toml", "[legend]\nX = 'solid'\n'#' = 'spikes'\n");
    let mut designer = Designer::open(folder, "level.txt");
    assert_eq!(designer.drag(&[[1, 0]]).saved_text(), "@X.G\nXXXX\n");
    assert_eq!(designer.stored("level.legend.toml").unwrap(), "[legend]\nX = 'solid'\n'#' = 'spikes'\n");
}
