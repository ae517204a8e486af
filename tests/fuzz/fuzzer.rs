//! Fuzzes the reader that the environment variable `BOXHOP_READER` names. `scripts/fuzz` builds and runs it.
#![no_main]

mod readers;

use std::sync::LazyLock;

static CHOSEN: LazyLock<readers::Reader> = LazyLock::new(|| {
    let name = std::env::var("BOXHOP_READER").expect("BOXHOP_READER must name a reader");
    readers::named(&name)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHOSEN(bytes));
