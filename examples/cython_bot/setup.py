"""With tablic, Cython and setuptools installed:

python setup.py build_ext --inplace
python -c "import bot; print(bot.duel(100))"
"""

from Cython.Build import cythonize
from setuptools import setup

import tablic

setup(ext_modules=cythonize("bot.pyx", include_path=[tablic.get_include()], language_level=3))
