//! What only the operating system and the allocator know.
#![allow(unsafe_code)]

pub fn machine_memory() -> Option<u64> {
    // SAFETY: `sysconf` only returns a number.
    let read = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    read(libc::_SC_PHYS_PAGES)?.checked_mul(read(libc::_SC_PAGESIZE)?)
}

pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Has the allocator return what was freed, which glibc's would otherwise keep for that thread.
pub fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` takes the allocator's locks, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}
