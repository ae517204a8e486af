//! Works a model as a player would, with no window.

use boxhop::engine::{Drawable, Effect, Input, Key, Model, Text, Viewport};
use boxhop::screens::App;

pub struct Player<M = App> {
    pub model: Option<M>,
}

impl<M: Model> Player<M> {
    pub fn model(&mut self) -> &mut M {
        self.model.as_mut().unwrap()
    }

    pub fn send(&mut self, input: Input) -> &mut Self {
        self.model = self.model.take().map(|model| model.handle(input));
        self
    }

    pub fn tap(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().fold(self, |player, &key| player.send(Input::Press(key)).send(Input::Release(key)))
    }

    pub fn wait(&mut self, ticks: u32) -> &mut Self {
        self.model = self.model.take().map(|model| (0..ticks).fold(model, |model, _| model.step(1.0 / 60.0)));
        self
    }

    pub fn hold(&mut self, key: Key, ticks: u32) -> &mut Self {
        self.send(Input::Press(key)).wait(ticks).send(Input::Release(key))
    }

    pub fn texts_in(&mut self, viewport: Viewport) -> Vec<Text> {
        let shapes = self.model().view(viewport, 1.0).shapes.into_iter();
        shapes.filter_map(|shape| if let Drawable::Text(text) = shape { Some(*text) } else { None }).collect()
    }

    pub fn text(&mut self) -> String {
        let texts: Vec<String> = self.texts_in(Viewport::WINDOW).into_iter().map(|text| text.text).collect();
        texts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        assert!(text.contains(words), "no `{words}` in `{text}`");
        self
    }

    /// Chooses a menu's row with the mouse.
    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        let row = self.texts_in(Viewport::WINDOW).into_iter().rfind(|text| text.text.starts_with(label)).expect(label);
        self.send(Input::MouseMoved(row.area().centre())).tap(&[Key::Mouse])
    }

    pub fn sounds(&mut self) -> usize {
        self.model().take_effects().iter().filter(|effect| matches!(effect, Effect::Sound(..))).count()
    }

    pub fn has_quit(&mut self) -> bool {
        self.model().take_effects().contains(&Effect::Quit)
    }
}
