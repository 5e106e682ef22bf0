import{d}from"./bits-B-_Uck56.js";import{H as l,bn as n,c,gn as i,m as a,o,un as s,x as r}from"./Switches-BT9BFXAH.js";import{t}from"./Lookup-DFH8bGHY.js";import{t as u}from"./Sheet-BP1yUiDg.js";var e=s(),f=l(`
  query Catalogue($query: String, $after: String) {
    shops(filter: { query: $query }, first: 30, after: $after) {
      edges { cursor node { id name address area ratingCount type { id name } } }
      pageInfo { ...More }
    }
  }
`);function p(){let l=a(f,{query:d()[0].get(`q`)});return e.jsxs(e.Fragment,{children:[e.jsx(o,{children:i(`Shops`)}),e.jsx(t,{label:i(`Name or address`)}),e.jsx(c,{screen:l,children:({shops:d})=>e.jsx(u,{name:i(`Shops`),screen:l,of:d,empty:i(`No shop was found.`),columns:[{title:i(`Name`),kind:`line`,cell:({id:d,name:l})=>e.jsx(n,{className:`link`,to:`${d}/page`,children:l})},{title:i(`Type`),kind:`line`,cell:({type:d})=>d.name},{title:i(`Address`),kind:`line`,cell:({address:d,area:l})=>[d,l].filter(Boolean).join(`, `)},{title:i(`Reviews`),kind:`figure`,cell:({ratingCount:d})=>r(d)}]})})]})}export{p as default};