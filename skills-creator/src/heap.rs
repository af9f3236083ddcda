//! Where memory comes from.

/// Parsing and emitting are mostly small allocations, a third of the time with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Asks Linux for huge pages from here on. Without them, page faults are 40% of the time that a
/// large FBX takes. mimalloc could ask, but only for every command, and before `main`.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "madvise has no safe form")]
pub fn expect_much() {
    const HUGE_PAGE: usize = 2 << 20;
    /// What mimalloc reserves at first. Its first allocations lie at the start of that.
    const ARENA: usize = 1 << 30;
    let early = Box::new(0_u8);
    let start = std::ptr::from_ref(&*early).map_addr(|at| at - at % HUGE_PAGE).cast_mut();
    // SAFETY: this advice changes neither contents nor access, whatever lies in the range.
    let _ = unsafe { rustix::mm::madvise(start.cast(), ARENA, rustix::mm::Advice::LinuxHugepage) };
}
