fn main() -> std::process::ExitCode {
    dcc_skills::main()
}
