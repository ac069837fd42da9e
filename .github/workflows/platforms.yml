# Builds with Visual Studio and on macOS, which .ci/run cannot. The runners have no Vulkan driver, so only the suites
# that draw nothing are run.
name: platforms
on: [push, pull_request]
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      # The version of the runtime in vcpkg.json's baseline.
      ANTLR4_TOOLS_ANTLR_VERSION: 4.13.2
      VCPKG_ROOT: ${{ github.workspace }}/build-vcpkg-tool
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-vcpkg-tool
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install antlr4-tools ninja
      - name: Build and test
        if: runner.os == 'macOS'
        run: cmake --workflow --preset vcpkg
      - name: Build and test in Visual Studio's environment
        if: runner.os == 'Windows'
        shell: cmd
        run: |
          for /f "delims=" %%i in ('vswhere -latest -property installationPath') do call "%%i\VC\Auxiliary\Build\vcvars64.bat"
          set VCPKG_ROOT=${{ env.VCPKG_ROOT }}
          set CC=cl
          set CXX=cl
          cmake --workflow --preset vcpkg
      - uses: actions/upload-artifact@v4
        with:
          name: spvmix-${{ matrix.os }}
          path: build-vcpkg/spvmix-*.zip
