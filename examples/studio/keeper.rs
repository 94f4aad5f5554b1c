//! Keeps the work in the address and among the recent, without being asked.

use bevy::prelude::*;

use crate::{
    document::Document,
    host::Host,
    model::{recent, saving::Notice, work::Work},
};

/// Safari refuses more than 100 changes of address in 30 seconds.
const SECONDS_BETWEEN_WRITES: f64 = 0.35;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, keep);
}

/// The work that was asked for, or else the most recent.
pub fn resume(host: &Host, asked: Result<Option<Work>, String>) -> Document {
    let latest = || {
        let work = recent::entries(&host.recent()).next()?.1;
        let name = &work.name;
        let notice = Notice::Done(format!("Continuing with {name}, as you left it"));
        Some((work, Some(notice)))
    };
    let new = || Work {
        seed: Host::first_seed(),
        ..default()
    };
    let (work, notice) = match &asked {
        Ok(Some(work)) => (work.clone(), None),
        _ => latest().unwrap_or_else(|| (new(), None)),
    };
    let mut document = Document::new(work);
    if let Some(notice) = asked.err().map(Notice::Failure).or(notice) {
        document.tell(notice);
    }
    document
}

#[derive(Resource)]
pub struct Keeper {
    latest: Work,
    is_written: bool,
    /// This work's line among the recent, if it has one.
    line: Option<String>,
    replacements: u32,
    written_at: f64,
    has_warned: bool,
}

impl Keeper {
    /// Work that has only been looked at does not join the recent.
    pub fn new(work: &Work, host: &Host) -> Self {
        let address = work.to_address();
        host.show_address(&address);
        Self {
            latest: work.clone(),
            is_written: true,
            line: Some(address),
            replacements: 0,
            written_at: f64::MIN,
            has_warned: false,
        }
    }

    fn write(&mut self, host: &Host, document: &mut Document) {
        if std::mem::replace(&mut self.is_written, true) {
            return;
        }
        let address = self.latest.to_address();
        host.show_address(&address);
        let list = recent::with_entry(&host.recent(), &address, self.line.as_deref());
        self.line = Some(address);
        if let Err(cause) = host.set_recent(&list)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let text = format!("Recent work cannot be kept, so save it yourself: {cause}");
            document.tell(Notice::Warning(text));
        }
    }
}

fn keep(
    mut keeper: ResMut<Keeper>,
    mut document: ResMut<Document>,
    host: Res<Host>,
    time: Res<Time<Real>>,
    windows: Query<&Window>,
) {
    if keeper.replacements != document.replacements {
        keeper.write(&host, &mut document);
        (keeper.line, keeper.replacements) = (None, document.replacements);
    }
    if keeper.latest != document.work {
        (keeper.latest, keeper.is_written) = (document.work.clone(), false);
    }
    let now = time.elapsed_secs_f64();
    // A window that is closed or left may get no further frame.
    let is_left = !windows.iter().any(|window| window.focused);
    if !keeper.is_written && (is_left || now - keeper.written_at > SECONDS_BETWEEN_WRITES) {
        keeper.write(&host, &mut document);
        keeper.written_at = now;
    }
}
