//! `inspect --write-legend` adds the guesses to a legend, and changes neither the level nor what the user wrote.

use crate::common::Home;
use crate::maps::{object_layer, tile_layer, tmx};

const TILESET: &str = r#"<tileset firstgid="1"><tile id="1" type="wall"/><tile id="2" type="lava"/></tileset>"#;

/// Returns a home folder with `map.tmx`, which has a floor, a gem, and an object named `bat`.
fn home() -> Home {
    let home = Home::new();
    let things = object_layer("Things", r#"<object type="Gem"/><object name="bat"/>"#);
    home.write("map.tmx", tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + &things)));
    home
}

#[test]
fn a_written_legend_does_not_overrule_what_is_drawn_later() {
    let home = Home::new();
    let draw = |rows: [&str; 3], objects: &str| {
        let layers = ["Ground", "Vines", "Background"].into_iter().zip(rows).map(|(name, row)| tile_layer(name, row));
        let objects = object_layer("Things", &format!("<object/>{objects}"));
        home.write("map.tmx", tmx(&format!("{TILESET}{}{objects}", layers.collect::<String>())));
    };
    draw(["1,0,0,0,0,0", "0,1,0,0,0,0", "0,0,2,0,0,0"], "");
    home.run("inspect map.tmx --write-legend").ok();
    draw(["1,0,0,3,0,0", "0,1,0,0,2,0", "0,0,2,0,0,0"], r#"<object type="slime"/>"#);
    let reading = &home.run("inspect map.tmx --json").ok().json()[0];
    assert!(reading["grid"][3] == "#..^#." && reading["counts"]["walker"] == 1, "{reading}");
    assert!(reading["notes"].to_string().contains("`Vines`: 1 tile left out"), "{reading}");
}

#[test]
fn guesses_are_added_once_to_a_legend_of_any_form_and_the_rest_is_kept() {
    let legends = [
        "",
        "# only a comment",
        "[ 'legend' ] # mine\n'name:bat' = 'walker'\n[tuning]\ndash = true\n",
        "legend.'name:bat' = 'walker'\n[tuning]\ndash = true\n",
        "legend.'name:bat'.kind = 'walker'\n[legend.X]\nkind = 'coin'\n",
        "legend = { 'name:bat' = { kind = 'walker' } } # mine\n",
        "legend = {}",
        "legend = {\n  # mine\n}",
        "[legend.'name:bat']\nkind = 'walker'\n",
        "[legend.X]\nkind = 'coin'\n[legend]\n'name:bat' = 'walker'\n",
        "name = \"\"\"\n[legend]\n\t\u{202e}\"\"\"\n",
        "\u{feff}# mine\r\n[legend]\r\n'name:bat' = 'walker'\r\n",
    ];
    for old in legends {
        let home = home();
        let reading = || {
            let reading = &home.run("inspect map.tmx --json").ok().json()[0];
            ["name", "grid", "counts"].map(|field| reading[field].clone())
        };
        home.write("map.legend.toml", old);
        let before = reading();
        let printed = home.run("inspect map.tmx --print-legend").ok().out;
        home.run("inspect map.tmx --write-legend").ok();
        let new = home.read("map.legend.toml");
        let mut kept = new.chars();
        assert!(old.chars().all(|one| kept.any(|other| one == other)), "{old}\nis not all in\n{new}");
        assert!(new.contains(r#""class:Gem" = "coin""#) && reading() == before, "{new}");
        assert_eq!(new.replace("\r\n", "").contains('\n'), !old.contains('\r'), "{new:?}");

        home.run("inspect map.tmx --write-legend").ok();
        assert_eq!(home.read("map.legend.toml"), new);
        home.write("map.legend.toml", &printed);
        assert!(reading() == before && !printed.contains('\u{202e}'), "{printed}");
    }
}

#[test]
#[cfg(unix)]
fn the_legend_is_written_through_a_link_and_never_over_a_level_or_a_broken_one() {
    let home = home();
    home.write("shared.toml", "# mine\n");
    std::os::unix::fs::symlink("shared.toml", home.path("map.legend.toml")).unwrap();
    home.run("inspect map.tmx --write-legend").ok();
    assert!(home.path("map.legend.toml").is_symlink() && home.read("shared.toml").starts_with("# mine\n\n[legend]\n"));
    home.run("inspect map.tmx --write-legend --legend new.toml").ok();
    assert!(home.read("new.toml").contains("class:Gem"));

    home.write("level.txt", "#@#\n###");
    home.run("inspect level.txt --write-legend --legend level.txt").fails_with("one of the inputs");
    home.write("shared.toml", "broken =");
    home.run("inspect map.tmx --write-legend").fails_with("bad TOML");
    assert_eq!(home.read("shared.toml"), "broken =");
    home.run("inspect sandbox --write-legend").fails_with("`--legend`");
}
