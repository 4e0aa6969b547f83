//! Which headers belong to the C library or the compiler. Any other is the user's, in whichever folder it lies.

/// Those of ISO C, POSIX and glibc, those of the compiler, and our own.
const HEADERS: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign \
    stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar \
    wchar wctype aio dirent dlfcn fcntl fnmatch ftw glob grp iconv langinfo libgen monetary mqueue netdb poll pthread \
    pwd regex sched search semaphore spawn strings syslog termios unistd utime wordexp alloca byteswap endian err error \
    execinfo features getopt malloc memory cpuid mm_malloc omp optitrust";
const FOLDERS: [&str; 8] = ["sys/", "bits/", "arpa/", "net/", "netinet/", "linux/", "asm/", "arm_"];

/// `name` is what stands between the brackets or quotes of an `#include`.
pub fn is_standard(name: &str) -> bool {
    name.strip_suffix(".h").is_some_and(|stem| HEADERS.split_whitespace().any(|header| header == stem))
        || name.ends_with("intrin.h") && !name.contains('/')
        || is_of_cpp(name)
        || FOLDERS.iter().any(|folder| name.starts_with(folder))
}

/// The headers of C++ have no extension, and no folder but these.
pub fn is_of_cpp(name: &str) -> bool {
    let stem = ["experimental/", "ext/", "tr1/"].iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name);
    stem.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// Whether the library's macro has one value on all targets with a 32-bit `int` and a 64-bit `long`.
pub fn has_fixed_value(name: &str) -> bool {
    let name = name.trim_matches('_');
    let limited = name.strip_suffix("_MAX").or(name.strip_suffix("_MIN"));
    let types = "SCHAR SHRT INT LONG LLONG INT8 INT16 INT32 INT64 INTPTR INTMAX SIZE SSIZE PTRDIFF";
    let is_fixed = |ty: &str| ty == "UCHAR" || types.split(' ').any(|it| it == ty.trim_start_matches('U'));
    limited.is_some_and(is_fixed)
        || ["CHAR_BIT", "EOF", "EXIT_SUCCESS", "EXIT_FAILURE", "true", "false"].contains(&name)
}

/// Whether the library's `typedef` has one size and sign on those targets, or is the library's own affair.
pub fn has_fixed_type(name: &str) -> bool {
    let types = "size ssize ptrdiff int8 int16 int32 int64 intptr intmax";
    name.starts_with('_')
        || name.strip_suffix("_t").is_some_and(|stem| types.split(' ').any(|it| it == stem.trim_start_matches('u')))
}
