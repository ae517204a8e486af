//! Abilities and kinds that a user's program adds, tested through the public API alone.

use crate::common;
use crate::glide;
use crate::hit_points;
use boxhop::check::{Law, Options, Verdict, check, check_laws};
use boxhop::glam::ivec2;
use boxhop::rules::{
    Ability, Aid, Area, Guy, Kind, Kinds, Mail, Material, Mode, Moves, Number, Part, Range, Reach, Solidity, TILE,
    Tile, When,
};
use boxhop::{Buttons, Entity, GameState, Scene, Status, kinds, play, update_guy};

/// Starts a level that has the given `settings`, and a `grid` whose rows are separated by spaces.
fn start(kinds: &Kinds, settings: &str, grid: &str) -> GameState {
    boxhop::start_with(kinds, &common::text(settings, grid)).unwrap_or_else(|problem| panic!("{problem}"))
}

/// Returns the verdict of a check that may search 100,000 states.
fn verdict(start: &GameState) -> Verdict {
    check(start, &Options::states(100_000)).unwrap().verdict
}

/// Returns the built-in kinds, with the two abilities from the examples added.
fn with_glide_and_hit_points() -> Kinds {
    kinds::built_in().with_ability(glide::glide()).with_ability(hit_points::hit_points())
}

#[test]
fn two_abilities_work_together_and_a_level_is_proved_to_need_each() {
    let chasm = ".".repeat(26);
    let grid = format!(
        ". . . ....#### ....#### @....^^...{chasm}.... ##########{chasm} . . {0}{chasm}...G {0}{chasm}####",
        ".".repeat(10)
    );
    let level = |tuning| {
        start(
            &with_glide_and_hit_points(),
            &format!("[tuning]\nglide_speed = 1\n{tuning}"),
            &grid.replacen(". . . ", &"....#### ".repeat(3), 1),
        )
    };
    assert!(matches!(verdict(&level("")), Verdict::Beatable(_)));
    assert_eq!(verdict(&level("glide = false")), Verdict::Unbeatable);
    check_laws(level("").level(), &with_glide_and_hit_points()).unwrap();

    let thorns = |tuning| {
        start(
            &with_glide_and_hit_points(),
            &format!("[tuning]\nglide = false\n{tuning}"),
            &format!("@.{0}.G ##{1}##", "^".repeat(13), "#".repeat(13)).replacen("@", ". . . . @", 1),
        )
    };
    assert!(matches!(verdict(&thorns("")), Verdict::Beatable(_)));
    assert_eq!(verdict(&thorns("hit_points = false")), Verdict::Unbeatable);
}

#[test]
fn a_power_gives_an_ability_that_the_tuning_switches_off() {
    let settings = "legend.p = { kind = 'power', ability = 'glide' }\n[tuning]\nglide = false";
    let level = start(&with_glide_and_hit_points(), settings, ". . . . @.p... ######");
    assert_eq!(["40,J,A", "15,R 40,J,A"].map(|inputs| play(&level, inputs).unwrap().count("unfold")), [0, 1]);
    assert_eq!(level.ability_buttons(), Buttons::NONE);
}

#[test]
fn each_ability_has_its_own_numbers_which_are_in_the_checksum_only_while_they_arent_0() {
    const COUNT: Number = Number::new("count");
    let counter = |name, button| {
        Ability::new(name, &[], move |_| {
            Ok(Moves::new().on(When::Start, move |guy| guy.add(COUNT, guy.pressed.has(button).into())))
        })
    };
    let counting = kinds::built_in().with_ability(counter("a", Buttons::A)).with_ability(counter("b", Buttons::B));
    let end = |kinds, inputs| play(&start(kinds, "", "@.. ###"), inputs).unwrap().end().clone();
    let counted = end(&counting, "1,A 1,B 1,A 1");
    assert_eq!(["a", "b"].map(|name| counted.ability(name).get(COUNT)), [2, 1]);
    let stock = kinds::built_in();
    assert_ne!(counted.checksum(), end(&stock, "1,A 1,B 1,A 1").checksum());
    assert_eq!(end(&counting, "9,R,J").checksum(), end(&stock, "9,R,J").checksum());
}

#[test]
fn update_guy_runs_abilities_when_a_test_calls_it_directly() {
    let state = start(&with_glide_and_hit_points(), "", "@ #");
    let mut scene = Scene::new(&state, Buttons::NONE);
    scene.mail = Mail::HURT;
    assert_eq!(update_guy(*state.guy(), &mut scene).mode, Mode::THROWN);
    assert_eq!(scene.ability("hit_points").get(hit_points::LOST), 1);
}

#[test]
fn an_ability_with_no_declared_reach_is_searched_but_allows_no_proof() {
    let wings = Ability::new("wings", &[], |_| {
        Ok(Moves::new()
            .buttons(Buttons::B)
            .on(When::Move, |guy| guy.velocity.y = if guy.held.has(Buttons::B) { -600 } else { guy.velocity.y }))
    });
    let level = |top| {
        start(&kinds::built_in().with_ability(wings.clone()), "", &format!("..{top}G {} @.## ####", "..## ".repeat(9)))
    };
    assert!(matches!(verdict(&level('.')), Verdict::Beatable(_)));
    assert!(
        check(&level('#'), &Options::states(99)).unwrap().reason.contains("the wings may help the player anywhere")
    );
}

#[test]
fn check_laws_names_an_ability_that_does_more_than_it_declares() {
    /// When an ability acts, what it does, and the too-small reach that it declares.
    type Lie = (When, fn(&mut Guy), fn() -> Reach);
    fn slow(guy: &mut Guy) {
        guy.velocity.y = guy.velocity.y.min(if guy.held.has(Buttons::A) { 170 } else { i32::MAX });
    }
    fn fly(guy: &mut Guy) {
        if guy.held.has(Buttons::A) && guy.velocity.y > 170 {
            guy.velocity = ivec2(guy.forward() * 850, 170);
        }
    }
    fn knock(guy: &mut Guy) {
        guy.push(ivec2(-guy.forward() * 800, -500));
        guy.survive();
    }
    fn hop(guy: &mut Guy) {
        guy.leap(Mode::JUMP, guy.tuning.jump_speed);
    }
    let lies: [Lie; 9] = [
        (When::Move, slow, Reach::nothing),
        (When::Move, slow, || Reach::nothing().falls_at(500)),
        (When::Jump, hop, || Reach::nothing().jumps(1, 1400)),
        (When::Move, |guy| guy.velocity.x = guy.across * 1500, Reach::nothing),
        (When::Move, fly, || Reach::nothing().falls_at(170)),
        (When::Hurt, |guy| guy.survive(), Reach::nothing),
        (When::Hurt, knock, || Reach::nothing().survives_harm(99, ivec2(400, 500))),
        (When::Hurt, knock, || Reach::nothing().survives_harm(1, ivec2(800, 500))),
        (When::Move, |guy| guy.velocity.y -= 30 * i32::from(guy.held.has(Buttons::A) && !guy.grounded), Reach::nothing),
    ];
    for (index, (when, act, reach)) in lies.into_iter().enumerate() {
        let liar = Ability::new("liar", &[], move |_| {
            Ok(Moves::new().on(when, act).buttons(Buttons::A).reach(move |_| reach()))
        });
        let kinds = kinds::built_in().with_ability(liar).with_ability(glide::glide());
        let level = start(&kinds, "[tuning]\nglide_speed = 20", "@.^.G #####");
        let breach = check_laws(level.level(), &kinds).expect_err(&index.to_string());
        assert_eq!(breach.law, Law::Reach, "{index}: {breach}");
        assert_eq!(breach.kind, Some("liar"), "{index}: {breach}");
    }
}

#[test]
fn check_laws_catches_an_ability_that_reads_an_undeclared_button() {
    let brake = |guy: &mut Guy| guy.velocity.x /= 1 + i32::from(guy.held.has(Buttons::B));
    let brake = Ability::new("brake", &[], move |_| Ok(Moves::new().on(When::Move, brake).reach(|_| Reach::nothing())));
    let kinds = kinds::built_in().with_ability(brake);
    let breach = check_laws(start(&kinds, "", "@.G ###").level(), &kinds).unwrap_err();
    assert_eq!((breach.law, breach.kind), (Law::Buttons, Some("brake")));
    assert!(breach.detail.to_string().contains("button B"));
}

#[test]
#[should_panic = "there is no ability `helth`"]
fn asking_a_story_for_a_misspelt_ability_panics() {
    play(&start(&kinds::built_in(), "", "@ #"), "1").unwrap().ability("helth");
}

/// Returns a kind that sends the player `mail` while they are near it, and declares `aid`.
fn posting(name: &'static str, mail: Mail, aid: Aid) -> Kind {
    Kind::new(name, &[], move |place| {
        let update = move |sender: Entity, scene: &mut Scene| {
            scene.post_to_guy(mail);
            sender
        };
        Ok(Part::new(Entity::new(place.area().grown(ivec2(2 * TILE, TILE))), update, |_, _| {}).asleep().aid(aid))
    })
}

#[test]
fn a_kind_can_carry_the_player_until_a_wall_stops_them() {
    let wind = ivec2(TILE / 8, 0);
    let kinds = kinds::built_in().with(posting("wind", Mail::carry(wind), Aid::Push(wind)));
    let level = start(&kinds, "legend.w = 'wind'", "@w.#.G ######");
    let blown = play(&level, "60").unwrap();
    assert_eq!(blown.states[1].guy().moved.x, TILE / 8);
    assert_eq!(blown.end().guy().body().max.x, 3 * TILE);
    assert_eq!(verdict(&level), Verdict::Unbeatable);
    check_laws(level.level(), &kinds).unwrap();
}

#[test]
fn check_laws_catches_a_push_a_warp_or_a_refill_that_isnt_declared() {
    for mail in [Mail::push(ivec2(900, 0)), Mail::carry(ivec2(0, -9)), Mail::warp(ivec2(TILE, TILE)), Mail::REFILL] {
        let kinds = kinds::built_in().with(posting("rogue", mail, Aid::Nothing));
        let breach = check_laws(start(&kinds, "legend.r = 'rogue'", "@r..G #####").level(), &kinds).unwrap_err();
        assert_eq!(breach.law, Law::Aid, "{mail:?}");
        assert_eq!(breach.kind, Some("rogue"), "{mail:?}");
    }
}

#[test]
fn numbers_in_mail_add_up_by_name_in_any_order() {
    const NAMES: [Number; 3] = [Number::new("gold"), Number::new("heat"), Number::new("ammo")];
    let state = boxhop::start("@\n#").unwrap();
    let mut posts = [(0, 5), (1, -2), (0, 7), (2, 1), (1, 9)];
    let merged_mail: Vec<Mail> = (0..5)
        .map(|_| {
            posts.rotate_left(2);
            posts.swap(0, 1);
            let mut scene = Scene::new(&state, Buttons::NONE);
            for (name, value) in posts {
                scene.post_to_guy(Mail::number(NAMES[name], value));
            }
            scene.posted_to_guy()
        })
        .collect();
    assert!(merged_mail.iter().all(|mail| *mail == merged_mail[0]));
    assert_eq!(NAMES.map(|name| merged_mail[0].numbers.get(name)), [12, 7, 1]);
}

#[test]
fn a_kind_can_be_terrain() {
    let lava = Kind::terrain("lava", &[], Tile::Solid, |_| {
        Ok(Material::new(|_, _, _| {})
            .gives(Moves::new().on(When::Start, |guy| guy.hurt()).reach(|_| Reach::nothing().hurts())))
    });
    let level = start(&kinds::built_in().with(lava), "legend.L = 'lava'", ". . @.....G ##LLL##");
    assert_eq!(play(&level, "30,R").unwrap().end().status(), Status::Dead);
    assert!(matches!(verdict(&level), Verdict::Beatable(_)));
}

#[test]
fn a_wrong_range_doesnt_change_play() {
    let ram = |range: fn(Area) -> Area| {
        Kind::new("ram", &[], move |place| {
            let update = |ram: Entity, _: &mut Scene| Entity { position: ram.position + ivec2(TILE / 4, 0), ..ram };
            let part =
                Part::new(Entity::new(place.area()), update, |_, _| {}).solid(Solidity::Solid, range(place.area()));
            Ok(part.range(Range::Within(place.area())))
        })
    };
    let ranges: [fn(Area) -> Area; 2] = [|area| area, |area| area.grown(ivec2(99 * TILE, 0))];
    let ends = ranges.map(|range| {
        let level = start(
            &kinds::built_in().with(ram(range)),
            "legend.R = 'ram'",
            &format!("R{}@ {}", ".".repeat(20), "#".repeat(60)),
        );
        play(&level, "160").unwrap().end().guy().position.x / TILE
    });
    assert_eq!(ends, [41, 41]);
}

#[test]
fn two_abilities_that_claim_one_mode_are_an_error_that_names_both() {
    let roll = Ability::new("roll", &[], |_| Ok(Moves::new().takes_over(boxhop::rules::Mode::new("dash"), |_| {})));
    let problem = boxhop::start_with(&boxhop::kinds::built_in().with_ability(roll), "@\n#").unwrap_err();
    assert!(problem.to_string().contains("dash and roll both claim the mode `dash`"), "{problem}");
}

#[test]
fn the_level_that_comes_with_the_glide_can_be_won() {
    let kinds = boxhop::kinds::built_in().with_ability(glide::glide());
    let start = boxhop::start_with(&kinds, include_str!("../../examples/glide.txt")).unwrap();
    assert!(boxhop::check::check(&start, &boxhop::check::Options::states(100_000)).unwrap().tape().is_some());
}

#[test]
fn a_programs_own_dash_has_its_numbers_in_the_checksum_like_any_other_ability() {
    let checksum_with = |number: Number| {
        let dash = Ability::new("dash", &[], move |_| Ok(Moves::new().on(When::Moved, move |guy| guy.set(number, 1))));
        play(&start(&kinds::built_in().with_ability(dash), "", "@ #"), "1").unwrap().end().checksum()
    };
    // The built-in dash has a number called "asked" that checksums leave out.
    let without_numbers = play(&start(&kinds::built_in(), "", "@ #"), "1").unwrap().end().checksum();
    assert_ne!(checksum_with(Number::new("asked")), without_numbers);
}
