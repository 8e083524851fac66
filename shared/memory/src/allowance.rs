//! How much memory a process may use before it is killed or refused more.

use std::{env, fs, path::Path};

use crate::{size::MIB, system};

/// A growing table maps up to twice what it holds, and is copied now and then.
const MAPPED_PER_RESIDENT: u64 = 3;

pub fn of_this_process() -> u64 {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let limits = [
        system::machine_memory(),
        of_cgroups(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup")),
        of_ulimits(&read("/proc/self/limits")),
        of_slurm(|name| env::var(name).ok()?.parse().ok()),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// The least limit of the process's groups and those above them, in cgroup v2 or v1.
fn of_cgroups(memberships: &str, mount: &Path) -> Option<u64> {
    let of_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, files): (_, &[_]) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join(controllers), &["memory.limit_in_bytes"])
            }
            _ => return None,
        };
        // A container sees its own group as the root, whatever the path says.
        let folders = Path::new(group.trim_start_matches('/')).ancestors().map(|it| root.join(it));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    };
    memberships.lines().filter_map(of_line).min()
}

fn of_ulimits(limits: &str) -> Option<u64> {
    let soft_limit = |line: &str| {
        let rest = line.strip_prefix("Max address space").or(line.strip_prefix("Max data size"))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    limits.lines().filter_map(soft_limit).min().map(|limit| limit / MAPPED_PER_RESIDENT)
}

/// Some sites enforce an allocation by polling, with no cgroup. 0 stands for the whole node.
fn of_slurm(number: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu).filter(|&mib| mib > 0)?.checked_mul(MIB)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_counts_in_either_version() {
        let mount = tempfile::tempdir().unwrap();
        for (path, limit) in [
            ("lab.slice/memory.max", "900\n"),
            ("lab.slice/worker/memory.max", "max\n"),
            ("lab.slice/throttled/memory.high", "700\n"),
            ("memory/memory.limit_in_bytes", "500\n"),
        ] {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let limit = |memberships| of_cgroups(memberships, mount.path());
        assert_eq!(limit("0::/lab.slice/worker"), Some(900));
        assert_eq!(limit("0::/lab.slice/throttled"), Some(700));
        assert_eq!(limit("5:cpu:/lab.slice\n4:memory:/docker/abc\n0::/"), Some(500));
        assert_eq!(limit("0::/other.slice"), None);
    }

    #[test]
    fn a_slurm_allocation_is_by_node_or_by_cpu() {
        let limit = |set: &[(&str, u64)]| {
            of_slurm(|name| set.iter().find(|(known, _)| *known == name).map(|(_, value)| *value))
        };
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", 300)]), Some(300 * MIB));
        assert_eq!(limit(&[("SLURM_MEM_PER_CPU", 50), ("SLURM_CPUS_ON_NODE", 4)]), Some(200 * MIB));
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", 0)]), None);
    }
}
