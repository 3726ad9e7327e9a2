<?xml version='1.0' encoding='utf-8'?>
<model>
  <materials>
    <material id="1" name="homogenised assembly">
      <density units="sum"/>
      <nuclide name="U235" ao="7.3623e-05"/>
      <nuclide name="U238" ao="0.0059873"/>
      <nuclide name="Pu239" ao="3.977e-05"/>
      <nuclide name="Pu240" ao="1.6568e-05"/>
      <nuclide name="Pu241" ao="9.2357e-06"/>
      <nuclide name="O16" ao="0.012879"/>
      <nuclide name="Zr90" ao="0.0055341"/>
    </material>
    <material id="2" name="borated steel">
      <density units="sum"/>
      <nuclide name="Fe56" ao="0.068797"/>
      <nuclide name="Cr52" ao="0.01687"/>
      <nuclide name="C0" ao="0.0004737"/>
      <nuclide name="B10" ao="0.0008"/>
      <nuclide name="B11" ao="0.0032"/>
    </material>
    <material id="3" name="carbon steel">
      <density units="sum"/>
      <nuclide name="Fe56" ao="0.0839"/>
      <nuclide name="C0" ao="0.0008"/>
    </material>
  </materials>
  <geometry>
    <cell id="1" name="assembly" material="1" region="-1 2 -3 -6 4 5" universe="1"/>
    <cell id="2" name="basket tube" material="2" region="(1 | -2 | 3 | 6 | -4 | -5) (-7 8 -9 -12 10 11)" universe="1"/>
    <cell id="3" material="void" region="7 | -8 | 9 | 12 | -10 | -11" universe="1"/>
    <cell id="4" material="void" universe="2"/>
    <cell id="5" name="cavity" fill="3" region="-13 19 -20" universe="4"/>
    <cell id="6" name="wall" material="3" region="13 -16 19 -20" universe="4"/>
    <cell id="9" name="base" material="3" region="-16 18 -19" universe="4"/>
    <cell id="10" name="lid" material="3" region="-16 20 -21" universe="4"/>
    <cell id="11" name="dose ring" material="void" region="16 -17 18 -21" universe="4"/>
    <hex_lattice id="3" n_rings="2">
      <pitch>26</pitch>
      <outer>2</outer>
      <center>0 0</center>
      <universes>
 1
1 1
 1
1 1
 1</universes>
    </hex_lattice>
    <surface id="1" type="y-plane" coeffs="11.8"/>
    <surface id="2" type="y-plane" coeffs="-11.8"/>
    <surface id="3" type="plane" coeffs="1.7320508075688772 1.0 0.0 23.6"/>
    <surface id="4" type="plane" coeffs="-1.7320508075688772 1.0 0.0 -23.6"/>
    <surface id="5" type="plane" coeffs="1.7320508075688772 1.0 0.0 -23.6"/>
    <surface id="6" type="plane" coeffs="-1.7320508075688772 1.0 0.0 23.6"/>
    <surface id="7" type="y-plane" coeffs="12.2"/>
    <surface id="8" type="y-plane" coeffs="-12.2"/>
    <surface id="9" type="plane" coeffs="1.7320508075688772 1.0 0.0 24.4"/>
    <surface id="10" type="plane" coeffs="-1.7320508075688772 1.0 0.0 -24.4"/>
    <surface id="11" type="plane" coeffs="1.7320508075688772 1.0 0.0 -24.4"/>
    <surface id="12" type="plane" coeffs="-1.7320508075688772 1.0 0.0 24.4"/>
    <surface id="13" type="z-cylinder" coeffs="0.0 0.0 42"/>
    <surface id="16" type="z-cylinder" coeffs="0.0 0.0 86"/>
    <surface id="17" type="z-cylinder" boundary="vacuum" coeffs="0.0 0.0 96"/>
    <surface id="18" type="z-plane" boundary="vacuum" coeffs="-44"/>
    <surface id="19" type="z-plane" coeffs="0"/>
    <surface id="20" type="z-plane" coeffs="350"/>
    <surface id="21" type="z-plane" boundary="vacuum" coeffs="394"/>
  </geometry>
  <settings>
    <run_mode>fixed source</run_mode>
    <particles>100000</particles>
    <batches>40</batches>
    <source type="independent" strength="1.0" particle="photon">
      <space type="box">
        <parameters>-37 -38 0 37 38 350</parameters>
      </space>
      <energy type="discrete">
        <parameters>605000.0 662000.0 796000.0 1173000.0 1332000.0 2186000.0 0.15 0.45 0.14 0.11 0.11 0.04</parameters>
      </energy>
      <constraints>
        <domain_type>material</domain_type>
        <domain_ids>1</domain_ids>
      </constraints>
    </source>
    <photon_transport>true</photon_transport>
  </settings>
  <tallies>
    <filter id="1" type="cell">
      <bins>11</bins>
    </filter>
    <filter id="2" type="energyfunction">
      <energy>10000.0 15000.0 20000.0 30000.0 40000.0 50000.0 60000.0 70000.0 80000.0 100000.0 150000.0 200000.0 300000.0 400000.0 500000.0 511000.0 600000.0 662000.0 800000.0 1000000.0 1117000.0 1330000.0 1500000.0 2000000.0 3000000.0 4000000.0 5000000.0 6000000.0 6129000.0 8000000.0 10000000.0 15000000.0 20000000.0</energy>
      <y>0.0685 0.156 0.225 0.312 0.35 0.369 0.389 0.411 0.443 0.518 0.747 1.0 1.51 2.0 2.47 2.52 2.91 3.17 3.73 4.49 4.9 5.6 6.12 7.48 9.75 11.7 13.4 15.0 15.1 17.8 20.5 26.1 30.8</y>
      <interpolation>log-log</interpolation>
    </filter>
    <tally id="1" name="dose times volume outside the wall">
      <filters>1 2</filters>
      <scores>flux</scores>
    </tally>
  </tallies>
</model>
