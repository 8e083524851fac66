//! Data folders that are locked, damaged or full, or on a file system that cannot lock.

use std::fs;

use levelmill_coordinator::store::{EmbeddedStore, Store};
use nix::errno::Errno;

use crate::{
    LONG_SPEC, SHORT_SPEC, assert_calm,
    support::{BINARY, Sandbox, cluster::Cluster, process::Process, shim::Shim},
};

const COORDINATOR: &str = "coordinator --listen 127.0.0.1:0 --data data";
const FILE: &str = "data/store.redb";
/// redb's header, with both its commit slots.
const HEADER_BYTES: usize = 320;
/// It says which slot is the last commit, and a crash can leave either.
const FLAGS_BYTE: usize = 9;

fn files_in_data(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("data")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_locked_or_damaged_data_folder_is_named_and_left_alone() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out out").exits(0);
    let holder = Cluster::start(&sandbox, "--data out/.levelmill");
    sandbox.run("run spec.toml --out out").exits(4).says(&["locked"]);
    drop(holder);

    let (campaign, whole) = (
        sandbox.read("out/campaign.json"),
        fs::read(sandbox.path("out/.levelmill/store.redb")).unwrap(),
    );
    let cuts = [(whole.len() / 3) | 1, 3 * 4_096, 5].map(|length| whole[..length].to_vec());
    for damaged in cuts.into_iter().chain([b"not a database".repeat(999)]) {
        sandbox.write("out/.levelmill/store.redb", &damaged);
        sandbox.run("run spec.toml --out out").exits(4).says(&["store.redb is damaged", "backup"]);
        assert!(fs::read(sandbox.path("out/.levelmill/store.redb")).unwrap() == damaged);
        assert_eq!(sandbox.read("out/campaign.json"), campaign);
    }
}

#[test]
fn a_full_disk_is_named_and_the_run_resumes() {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    sandbox.run("run spec.toml --out out --time-limit 0s").exits(3);
    let campaign = sandbox.read("out/campaign.json");
    // A limit on file size fails writes as a full disk does, and needs no privilege.
    let limited = "trap '' XFSZ; ulimit -f 64; exec \"$0\" run spec.toml --out out";
    Process::spawn(sandbox.program("sh").args(["-c", limited, BINARY]))
        .wait()
        .exits(4)
        .says(&["is full"]);
    assert_eq!(sandbox.read("out/campaign.json"), campaign);
    sandbox.run("run spec.toml --out out").exits(0);
    assert_calm(&sandbox, "out");
}

#[test]
fn an_empty_file_is_not_taken_for_a_new_store() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    for (command, file) in
        [(COORDINATOR, FILE), ("run spec.toml --out out", "out/.levelmill/store.redb")]
    {
        sandbox.write(file, "");
        sandbox.run(command).exits(4).says(&[&format!("{file} is empty"), "backup", "delete it"]);
        assert_eq!(sandbox.read(file), "");
        fs::remove_file(sandbox.path(file)).unwrap();
    }
    sandbox.run("run spec.toml --out out").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_crash_at_any_step_of_the_first_start_leaves_a_folder_that_opens() {
    let sandbox = Sandbox::new();
    let shim = Shim::build(&sandbox);
    let mut drafts = 0;
    for step in 1.. {
        let mut first =
            shim.spawn(sandbox.command(COORDINATOR), &[("DIE_AT_SYNC", step.to_string())]);
        if first.try_line_after("listening on ").is_some() {
            break;
        }
        assert_eq!(first.wait().code, None);
        drafts += u32::from(!sandbox.path(FILE).exists());
        sandbox.spawn(COORDINATOR).line_after("listening on ");
        assert_eq!(files_in_data(&sandbox), ["store.redb"]);
        fs::remove_dir_all(sandbox.path("data")).unwrap();
    }
    assert!(drafts > 0, "no crash came before the file was whole");
}

#[test]
fn of_coordinators_that_make_one_folder_at_once_only_one_starts() {
    let sandbox = Sandbox::new();
    let mut started = Vec::new();
    for mut rival in [(); 6].map(|()| sandbox.spawn(COORDINATOR)) {
        match rival.try_line_after("listening on ") {
            Some(_) => started.push(rival),
            None => drop(rival.wait().exits(4).says(&["locked by another"])),
        }
    }
    assert_eq!((started.len(), files_in_data(&sandbox)), (1, vec!["store.redb".into()]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_that_does_not_lock_is_refused() {
    let sandbox = Sandbox::new();
    let shim = Shim::build(&sandbox);
    let assert_refused = || {
        // The last grants every lock.
        for code in [Errno::ENOSYS as i32, Errno::EOPNOTSUPP as i32, Errno::ENOLCK as i32, 0] {
            let faults = ["RANGE_LOCKS", "WHOLE_LOCKS"].map(|fault| (fault, code.to_string()));
            let ended = shim.spawn(sandbox.command(COORDINATOR), &faults).wait();
            ended.exits(4).says(&["data/store.redb cannot lock", "local disk", "--redis"]);
        }
    };
    assert_refused();
    assert_eq!(files_in_data(&sandbox), [""; 0]);
    let _holder = Cluster::start(&sandbox, "--data data");
    let before = fs::read(sandbox.path(FILE)).unwrap();
    assert_refused();
    assert!(fs::read(sandbox.path(FILE)).unwrap() == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_that_locks_only_whole_files_will_do() {
    let sandbox = Sandbox::new();
    let shim = Shim::build(&sandbox);
    let faults = [("RANGE_LOCKS", (Errno::EINVAL as i32).to_string())];
    let mut first = shim.spawn(sandbox.command(COORDINATOR), &faults);
    first.line_after("listening on ");
    shim.spawn(sandbox.command(COORDINATOR), &faults).wait().exits(4).says(&["locked by another"]);
}

/// A data file with one job, and the job's id.
fn stored_job(sandbox: &Sandbox, end: fn(&mut Process)) -> (Vec<u8>, String) {
    _ = fs::remove_dir_all(sandbox.path("data"));
    let mut cluster = Cluster::start(sandbox, "--data data");
    let id = cluster.submit("spec.toml");
    end(&mut cluster.coordinator);
    (fs::read(sandbox.path(FILE)).unwrap(), id)
}

#[test]
fn a_changed_byte_in_the_header_is_named_and_left_alone() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    for end in [Process::terminate, Process::kill] {
        let (whole, id) = stored_job(&sandbox, end);
        let change = |at: usize, flip: u8| {
            let mut changed = whole.clone();
            changed[at] ^= flip;
            sandbox.write(FILE, &changed);
            changed
        };
        // The magic number, the page size, the layout, and each slot's version.
        for at in [0, 13, 16, 64, 192] {
            let changed = change(at, 1);
            sandbox.run(COORDINATOR).exits(4).says(&["data/store.redb is damaged", "backup"]);
            assert!(fs::read(sandbox.path(FILE)).unwrap() == changed, "byte {at}");
        }
        // Padding and the older slot are not read, so a change there does no harm.
        for at in (0..32).chain((32..HEADER_BYTES).step_by(5)) {
            let changed = change(at, if at % 2 == 0 { 1 } else { 0xff });
            let open = async { EmbeddedStore::open(&sandbox.path("data")).await?.catalog().await };
            match runtime.block_on(open) {
                Ok(catalog) => {
                    let has_job = catalog.jobs.iter().any(|(stored, _)| *stored == id);
                    assert!(has_job || at == FLAGS_BYTE, "byte {at} lost the job");
                }
                Err(error) => {
                    assert!(error.0.contains("store.redb is damaged"), "byte {at}: {error}");
                    assert!(!error.0.contains("cannot be read"), "byte {at} made redb panic");
                    assert!(fs::read(sandbox.path(FILE)).unwrap() == changed, "byte {at}");
                }
            }
        }
    }
}
