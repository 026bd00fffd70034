from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="dtpn-tf",
    version="0.1.0",
    description="Find what happens when in untrimmed video.",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    python_requires=">=3.11",
    packages=find_packages(include=["dtpn_tf*"]),
    package_data={
        "dtpn_tf": ["py.typed"],
        "dtpn_tf.by_name": ["*.txt"],
        "dtpn_tf.report": ["templates/*"],
    },
    install_requires=[
        "absl-py>=2.1",
        # LiteRT has no wheel for Intel Macs, where the TensorFlow graph takes its place.
        'ai-edge-litert>=1.2; platform_system != "Darwin" or platform_machine != "x86_64"',
        "av>=19",
        "beautifulsoup4>=4.12",
        "huggingface-hub>=0.30",
        "jinja2>=3.1",
        "keras>=3.15,<3.16",
        "matplotlib>=3.8",
        # TensorFlow 2.22 fails to import beside 2.6, which Python 3.12 and newer would get.
        "numpy>=1.26,<2.6",
        "opencv-python-headless>=4.11",
        "openpyxl>=3.1",
        "platformdirs>=4",
        "safetensors>=0.4",
        "scikit-learn>=1.5",
        "scipy>=1.11",
        "tensorboard>=2.16",
        "tensorflow>=2.16,<2.23",
        # Version 1 has another interface, and transformers cannot be installed beside it.
        "tokenizers>=0.20,<1",
        "tqdm>=4.66",
    ],
    extras_require={
        "beam": ["apache-beam>=2.60"],
        # The last release of tensorflow-io loads with no later TensorFlow. The other limits follow
        # from that one, but pip would search for many minutes to find them.
        "io": [
            "numpy<2",
            "opencv-python-headless<4.12",
            "tensorboard>=2.16.2,<2.17",
            "tensorflow<2.17",
            "tensorflow-io>=0.37.1",
        ],
        "gpu": ["tensorflow[and-cuda]"],
        "test": [
            "apache-beam>=2.60",
            "hypothesis>=6.100",
            "playwright>=1.45",
            "pytest>=8",
            "pytest-xdist>=3.5",
        ],
        "lint": ["import-linter>=2.1", "mypy>=1.15", "ruff>=0.11"],
    },
    entry_points={"console_scripts": ["dtpn = dtpn_tf.__main__:program"]},
)
