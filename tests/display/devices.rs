//! Tests sound and game pads through the real SDL, using its drivers that need no hardware.

use std::process::Stdio;

use crate::common::{Home, Ran, eventually};
use boxhop::engine::{Effect, Frontend, Input, Key, PadButton};
use boxhop::frontend::Window;
use rustix::process::{Pid, Signal, kill_process};

/// Plays a replay of two jumps with extra `flags`, and returns the mono samples that SDL's disk driver records.
///
/// It stops once there have been at least this many `sounds`, followed by a second and a half of silence.
fn listen(flags: &str, sounds: usize) -> Vec<f32> {
    let home = Home::new();
    home.write("level.txt", ".\n.\n.\n.\n@\n#");
    home.write("run.replay", "20\n1,J\n59\n1,J\n60");
    let mut command = home.command(&format!("replay run.replay --level level.txt {flags}"));
    command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "disk").env("SDL_DISKAUDIOFILE", home.path("sound"));
    let mut game = command.stderr(Stdio::null()).spawn().unwrap();
    let samples = eventually("the sounds", || {
        let samples: Vec<f32> =
            std::fs::read(home.path("sound")).ok()?.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
        // sdl2-compat writes stereo.
        let is_stereo = samples.as_chunks().0.iter().all(|[left, right]| left == right);
        let samples: Vec<f32> = samples.into_iter().step_by(1 + usize::from(is_stereo)).collect();
        let silence = samples.iter().rev().take_while(|&&sample| sample == 0.0).count();
        (bursts(&samples) >= sounds && silence > 3 * Effect::SAMPLE_RATE as usize / 2).then_some(samples)
    });
    kill_process(Pid::from_child(&game), Signal::TERM).unwrap();
    assert!(game.wait().unwrap().success());
    samples
}

/// Counts the sounds in `samples`, which is the number of times that silence ends.
fn bursts(samples: &[f32]) -> usize {
    let loud: Vec<bool> = samples.chunks(200).map(|chunk| chunk.iter().any(|&sample| sample != 0.0)).collect();
    loud.windows(2).filter(|pair| !pair[0] && pair[1]).count()
}

#[test]
fn sounds_reach_the_device_without_clicks_and_none_is_lost_at_a_low_frame_rate() {
    let energy = |samples: &[f32]| samples.iter().map(|sample| sample * sample).sum::<f32>();
    let usual = listen("", 2);
    let slow = listen("--fps 1", 1);
    assert!(usual.iter().any(|sample| sample.abs() > 0.1) && usual.iter().all(|sample| sample.abs() < 0.95));
    assert!(usual.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.05));
    assert!((energy(&slow) / energy(&usual) - 1.0).abs() < 0.12, "{} {}", energy(&slow), energy(&usual));
}

#[test]
fn a_missing_sound_device_gives_one_note_and_none_with_mute() {
    for (flags, lines) in [("", 1), ("--mute", 0)] {
        let home = Home::new();
        home.write("level.txt", "@\nG\n#");
        let mut command = home.command(&format!("play level.txt {flags}"));
        let game = command
            .env("SDL_VIDEODRIVER", "dummy")
            .env("SDL_AUDIODRIVER", "absent")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the win", || home.path("data/boxhop").exists().then_some(()));
        kill_process(Pid::from_child(&game), Signal::TERM).unwrap();
        assert_eq!(Ran::from(game.wait_with_output().unwrap()).ok().err.lines().count(), lines);
    }
}

#[test]
#[expect(unsafe_code, reason = "the sdl2 crate doesn't wrap virtual pads")]
fn a_pad_can_be_plugged_in_and_pulled_out_and_its_buttons_are_read_by_position() {
    use sdl2::sys;
    // SAFETY: the standard library locks the environment for the other tests, and only this one calls SDL.
    unsafe { std::env::set_var("SDL_VIDEODRIVER", "dummy") };
    sdl2::hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1");
    let mut window = Window::open("pad").unwrap();
    window.poll();
    #[cfg(target_os = "linux")]
    {
        let library = std::env::var("BOXHOP_TEST_LIBRARY").unwrap_or("libSDL2".into());
        assert!(std::fs::read_to_string("/proc/self/maps").unwrap().contains(&library), "not on {library}");
    }
    let press = |button| Input::Press(Key::Pad(button));
    let release = |button| Input::Release(Key::Pad(button));
    // SAFETY: SDL is running, and the pad is used only between its opening and its removal.
    unsafe {
        let index = sys::SDL_JoystickAttachVirtual(sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
        let pad = sys::SDL_JoystickOpen(index);
        // A Nintendo pad, as SDL's own list has them: by default its A is the button that lies east.
        let mut guid = [0; 33];
        sys::SDL_JoystickGetGUIDString(sys::SDL_JoystickGetGUID(pad), guid.as_mut_ptr(), 33);
        let guid = std::ffi::CStr::from_ptr(guid.as_ptr()).to_str().unwrap();
        for (buttons, labels) in [
            ("a:b0,b:b1", "!SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1"),
            ("a:b1,b:b0", "SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1"),
        ] {
            let mapping =
                format!("{guid},Nintendo Switch Pro Controller,{buttons},leftx:a0,type:switchpro,hint:{labels},\0");
            assert!(sys::SDL_GameControllerAddMapping(mapping.as_ptr().cast()) >= 0);
        }
        assert_eq!(window.poll(), []);
        sys::SDL_JoystickSetVirtualButton(pad, 0, 1);
        assert_eq!(window.poll(), [press(PadButton::South)]);
        let pushes = [
            (9000, None),
            (20_000, Some(press(PadButton::Right))),
            (12_000, None),
            (5000, Some(release(PadButton::Right))),
        ];
        for (push, expected) in pushes {
            sys::SDL_JoystickSetVirtualAxis(pad, 0, push);
            assert_eq!(window.poll(), Vec::from_iter(expected), "{push}");
        }
        sys::SDL_JoystickDetachVirtual(index);
    }
    assert_eq!(window.poll(), [release(PadButton::South), Input::Interrupted]);
}
